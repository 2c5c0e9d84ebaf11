"""Runs the shim as a process of this computer."""

import shutil
import sys

from tests.phone.config import PhoneConfig, Plant
from tests.phone.libraries import libraries_for
from tests.support import results_in, write_cases

CASES = """
- {name: right, op: ADD, inputs: {x: {shape: [4]}, y: {shape: [4]}}}
- {name: aborts, op: SUB, inputs: {x: {shape: [4]}, y: {shape: [4]}}}
- {name: overruns, op: MUL, inputs: {x: {shape: [4]}, y: {shape: [4]}}}
"""


def test_a_vendors_nnapi_library_runs_with_no_phone(start_phone, tmp_path):
    # The stand-in is there only for the service to which the test library sends its calls.
    beside = start_phone(plants=(Plant("abort", "SUB"), Plant("overrun", "MUL")))
    libraries = libraries_for(PhoneConfig())
    shutil.copy(libraries["libvendor_sl.so"], tmp_path / "libacme.so")
    (tmp_path / "ashmem").mkdir()  # That service takes no other shared memory.
    shutil.copy(libraries["libandroid.so"], tmp_path / "ashmem/libandroid.so")
    cases = write_cases(tmp_path / "cases.yaml", CASES)
    command = ("run", cases, "--device=local", "--nnapi-library=libacme.so", "--mode=sync")
    python = ("env", f"--chdir={tmp_path}", sys.executable)
    done = beside.run(
        *python, "-m", "conformance", *command, "--out=out", LD_LIBRARY_PATH=f"{tmp_path}/ashmem"
    )

    assert done.returncode == 1, done.stderr
    assert "local/test-npu ran on this computer" in done.stdout
    verdicts = {result["id"]: result["verdict"] for result in results_in(tmp_path / "out")}
    assert verdicts == {"cases/right": "pass", "cases/aborts": "crash", "cases/overruns": "unsafe"}
