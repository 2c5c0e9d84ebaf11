"""What the build hook puts in a wheel."""

import zipfile

from hatchling.builders.wheel import WheelBuilder

from conformance.targets.android.shim.local import LINUX_ABIS
from conformance.targets.android.shim.process import ABIS
from tests.support import ROOT


def test_a_wheel_carries_everything_inside_one_package(shims, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert wheel.endswith("-py3-none-any.whl")
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"conformance"}
    assert {name for name in names if "/shims/" in name} == {
        f"conformance/bundled/shims/{abi}/shim" for abi in (*ABIS, *LINUX_ABIS.values())
    }
    assert "conformance/bundled/viewer/index.html" in names
    assert any(name.startswith("conformance/bundled/suites/") for name in names)


def test_an_editable_install_copies_nothing(shims, tmp_path):
    build_data = {"force_include": {}}
    (hook,) = WheelBuilder(str(ROOT)).get_build_hooks(str(tmp_path)).values()
    hook.initialize("editable", build_data)
    assert build_data == {"force_include": {}}
