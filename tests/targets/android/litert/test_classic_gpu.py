"""Runs the classic GPU delegate's path on an imitation, since no real one works without a GPU."""

import json

import pytest

from tests.support import conformance, results_in, write_cases
from tests.targets.android.litert.support import built, classic

ODD_SUM = """
- name: odd
  op: ADD
  inputs: {x: {data: [2048]}, y: {data: [1]}}
  variations: [relaxed]
"""


@pytest.mark.parametrize(("flag", "strict"), [("-DGPU", "pass"), ("-DGPU=FLOAT16_ONLY", "skipped")])
def test_float32_cases_run_only_if_the_gpu_can_be_made_precise(shims, tmp_path, flag, strict):
    gpu = built(tmp_path / "libtensorflowlite_gpu_jni.so", "delegate.c", flag)
    cases, out = write_cases(tmp_path / "cases.yaml", ODD_SUM), tmp_path / "out"
    options = ("--device=local", "--litert", classic(), "--litert", gpu, "--accelerator=litert-gpu")
    no_webgpu = {"VK_ICD_FILENAMES": str(tmp_path / "absent.json")}
    done = conformance("run", cases, *options, "--out", out, env=no_webgpu)

    verdicts = {result["id"]: result["verdict"] for result in results_in(out)}
    assert verdicts == {"cases/odd": strict, "cases/odd[relaxed]": "pass"}
    assert ("computes in float16" in done.text) == (strict == "skipped")
    (target,) = json.loads((out / "run.json").read_text())["targets"]
    assert target["accelerator_version"] == "LiteRT 2.22.0, classic API, OpenGL"
