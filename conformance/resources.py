"""Where the suites, the report viewer and the built shims are: in the wheel or in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def _locate(in_wheel: str, in_checkout: str) -> Path:
    bundled = _PACKAGE / "bundled"
    return bundled / in_wheel if bundled.is_dir() else _PACKAGE.parent / in_checkout


SUITES = _locate("suites", "suites")
VIEWER = _locate("viewer", "reports/viewer")
SHIMS = _locate("shims", "device/build")
