"""The script of a LiteRT failure must fail on the back end that is wrong, and on no other."""

import subprocess
import sys

import numpy as np
import pytest

from conformance.formats.tflite import write_litert_repro
from tests.targets.litert_host.support import cases_of

pytestmark = pytest.mark.slow

OVERFLOW = """
- name: far
  op: QUANTIZE
  inputs: {x: {data: [1, 3e9]}}
  outputs: {y: {type: quant8_asymm, scale: 0.5, zero_point: 10}}
"""
DENSE = """
- name: dense
  op: FULLY_CONNECTED
  inputs: {x: {shape: [32, 16]}}
  constants: {w: {shape: [64, 16]}, b: {shape: [64]}}
  variations: [quant8_signed]
"""


def run_script(path, cwd, *arguments):
    command = [sys.executable, "-I", path, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, cwd=cwd)


def test_it_shows_a_fault_of_the_reference_kernels_and_passes_on_xnnpack(tmp_path):
    (case,) = cases_of(tmp_path, OVERFLOW)
    header = ["# coding: rot13", 'x\nimport os; os.mkdir("made")\r"""\0\u2028\ud800']
    files = write_litert_repro(case, tmp_path / "out", "wrong", "reference", header)
    assert [path.name for path in files] == ["wrong.tflite", "wrong.npz", "wrong.py"]
    done = run_script(files[-1], tmp_path)
    assert (done.returncode, done.stdout) == (1, "output0[1]: expected 255, got 0\n")
    assert "output0: 1 of 2 wrong" in done.stderr
    assert not (tmp_path / "made").exists()
    other = [np.float32([5, -1])]
    files = write_litert_repro(case, tmp_path / "out", "right", "xnnpack", [], other)
    assert run_script(files[-1], tmp_path).stdout == "Every output is right.\n"


def test_for_a_vendor_s_back_end_it_takes_the_delegate_as_an_argument(tmp_path):
    case, _ = cases_of(tmp_path, DENSE)
    *_, script = write_litert_repro(case, tmp_path, "dense", "litert-npu", [])
    assert run_script(script, tmp_path).stdout == "Every output is right.\n"
    assert "absent.so" in run_script(script, tmp_path, tmp_path / "absent.so").stderr


NEAR_THE_LIMIT = "0.2 * data['output0_expected'] + 0.8 * data['output0_high']"
ROUNDED_DOWN = "np.fmin(outputs[i], np.fmax.reduce(data['output0_unrounded']) // 1)"


@pytest.mark.parametrize(
    ("position", "fault", "message"),
    [(0, NEAR_THE_LIMIT, "imprecise"), (1, ROUNDED_DOWN, "not rounded")],
)
def test_it_applies_the_statistics(position, fault, message, tmp_path):
    case = cases_of(tmp_path, DENSE)[position]
    *_, script = write_litert_repro(case, tmp_path, "dense", "reference", [])
    assert run_script(script, tmp_path).returncode == 0
    script.write_text(script.read_text().replace(", outputs[i])", f", {fault})"))
    assert message in run_script(script, tmp_path).stderr
