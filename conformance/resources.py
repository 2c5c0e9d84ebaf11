"""Locates the suites, the report viewer and the built shims, in the wheel or in the checkout."""

from pathlib import Path

_BUNDLED = Path(__file__).with_name("bundled")


def _locate(in_wheel: str, in_checkout: str) -> Path:
    return _BUNDLED / in_wheel if _BUNDLED.is_dir() else _BUNDLED.parents[1] / in_checkout


SUITES = _locate("suites", "suites")
VIEWER = _locate("viewer", "reports/viewer")
SHIMS = _locate("shims", "device/build")
