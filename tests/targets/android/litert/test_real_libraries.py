"""Runs the smoke cases on real LiteRT libraries, through the real adbd and the shipped shim."""

import hashlib
import json
import os
import sys
import zipfile
from collections import Counter

import pytest

from conformance.choices import LiteRtOptions, Transport
from conformance.targets.android import open_phone
from tests.phone.config import SERIAL
from tests.support import conformance, unavailable, write_cases
from tests.targets.android.jobs import binary, statuses
from tests.targets.android.litert.support import ONE_CASE, classic, compiled, verdicts_by_target

SMOKE = ("--tag=smoke", "--jobs=1")
ON_CPU = ("litert-cpu", "litert-xnnpack")


def run_on(phone, *arguments):
    done = phone.run(sys.executable, "-m", "conformance", *arguments, f"--device={SERIAL}")
    assert "Traceback" not in done.stderr, done.stderr
    assert not phone.files()
    return done


@pytest.mark.parametrize(
    ("library", "api"), [(classic, "classic API"), (compiled, "CompiledModel")]
)
def test_smoke_on_the_cpu_kernels_and_xnnpack(start_phone, tmp_path, library, api):
    named = [f"--accelerator={name}" for name in ON_CPU]
    run_on(start_phone(), "run", *SMOKE, f"--litert={library()}", *named, f"--out={tmp_path}")

    targets = json.loads((tmp_path / "run.json").read_text())["targets"]
    assert [target["name"] for target in targets] == [f"{SERIAL}/{name}" for name in ON_CPU]
    assert all(target["accelerator_version"].endswith(api) for target in targets)
    verdicts = verdicts_by_target(tmp_path)
    cpu, xnnpack = (Counter(verdicts[name].values()) for name in ON_CPU)
    for counts, least_right in ((cpu, 500), (xnnpack, 300)):
        assert counts["pass"] > least_right
        assert 0 < counts["mismatch"] < least_right / 25  # docs/litert.md lists LiteRT's faults.
        assert not counts["not_run"]
    # Each has faults that the other lacks, so neither answered for the other.
    assert verdicts["litert-cpu"]["unary/sqrt/magnitudes"] == "pass"
    assert verdicts["litert-xnnpack"]["unary/sqrt/magnitudes"] == "mismatch"
    assert xnnpack["unsupported"] > cpu["unsupported"] + 200


@pytest.mark.xdist_group("litert_gpu")
def test_the_gpus_verdicts_on_smoke_equal_those_on_the_host(start_phone, tmp_path):
    if not (driver := os.environ.get("VK_ICD_FILENAMES")):
        unavailable("this needs lavapipe, named by VK_ICD_FILENAMES")
    phone, through_shim, on_host = start_phone(vulkan_driver=driver), tmp_path / "a", tmp_path / "b"
    libraries = [f"--litert={path}" for path in compiled().glob("libLiteRt*.so")]
    done = run_on(
        phone, "run", *SMOKE, *libraries, "--accelerator=litert-gpu", f"--out={through_shim}"
    )
    assert done.returncode == 1, done.stderr
    conformance("run", *SMOKE, "--device=litert:gpu", "--out", on_host)

    (target,) = json.loads((through_shim / "run.json").read_text())["targets"]
    assert target["accelerator_version"] == "LiteRT 2.4.1, CompiledModel, WebGPU"
    ours, theirs = (
        verdicts_by_target(through_shim)["litert-gpu"],
        verdicts_by_target(on_host)["litert:gpu"],
    )
    assert ours == theirs
    assert Counter(ours.values())["pass"] > 400


def test_an_aar_gives_targets_beside_nnapis_and_a_phone_needs_no_nnapi(start_phone, tmp_path):
    library, aar = compiled() / "libLiteRt.so", tmp_path / "litert-2.4.1.aar"
    content = library.read_bytes()
    with zipfile.ZipFile(aar, "w") as archive:
        archive.writestr("jni/arm64-v8a/libLiteRt.so", content[:18] + b"\xb7\0" + content[20:1000])
        archive.writestr("jni/x86_64/libLiteRt.so", content)
    cases = write_cases(tmp_path / "cases.yaml", ONE_CASE)

    for has_nnapi, names in ((True, ["test-npu", *ON_CPU]), (False, ON_CPU)):
        phone, out = start_phone(has_nnapi=has_nnapi, abis="x86,x86_64"), tmp_path / str(has_nnapi)
        done = run_on(phone, "run", cases, f"--litert={aar}", "--mode=sync", f"--out={out}")
        assert (done.returncode, done.stderr) == (0, "")
        assert verdicts_by_target(out) == {name: {"cases/sum": "pass"} for name in names}
        last = json.loads((out / "run.json").read_text())["targets"][-1]
        assert last["libraries"] == [f"libLiteRt.so sha256:{hashlib.sha256(content).hexdigest()}"]
        assert (last["abi"], last["accelerator_version"]) == (
            "x86_64",
            "LiteRT 2.4.1, CompiledModel",
        )


def test_a_phone_with_no_nnapi_accelerator_is_told_about_litert(start_phone):
    assert "--litert" in run_on(start_phone(devices=("nnapi-reference",)), "devices").stdout
    assert "--litert" in run_on(start_phone(has_nnapi=False), "devices").stdout


def test_an_npu_that_is_absent_never_passes(shims, tmp_path):
    cases = write_cases(tmp_path / "cases.yaml", ONE_CASE)
    for library, reason in ((compiled(), "libopenvino"), (classic(), "libLiteRtDispatch")):
        arguments = ("--device=local", "--litert", library, "--accelerator=litert-npu")
        done = conformance("run", cases, *arguments, "--out", tmp_path / "out")
        assert done.code == 3
        assert "local has no litert-npu" in done.text
        assert reason in done.text
        assert not (tmp_path / "out").exists()


def statuses_around_a_reboot(library, controls):
    litert = LiteRtOptions([str(library)])
    with open_phone(SERIAL, Transport.DIRECT, None, litert, ["litert-xnnpack"]) as phone:
        before = list(phone.targets[0].run([binary()], 30))
        controls.reboot(wipe=True)
        return statuses([*before, *phone.targets[0].run([binary()], 30)])


def test_the_libraries_are_pushed_again_after_a_reboot(start_phone):
    phone, library = start_phone(), compiled() / "libLiteRt.so"
    assert phone.call(statuses_around_a_reboot, library, phone.controls()) == ["COMPUTED"] * 2
    assert not phone.files()
