"""Compiles the shims at build time, and puts them, the suites and the viewer in the wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        shims = runpy.run_path(str(Path(self.root, "device", "build_shims.py")))
        shims["build_if_stale"]()
        # An editable install finds all three in the checkout, where a copy would go stale.
        if version == "editable":
            return
        bundled = {"suites": "suites", "reports/viewer": "viewer"}
        bundled |= {f"device/build/{abi}": f"shims/{abi}" for abi in shims["ABIS"]}
        for source, name in bundled.items():
            build_data["force_include"][source] = f"conformance/bundled/{name}"
