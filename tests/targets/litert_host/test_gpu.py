"""Tests LiteRT's GPU back end, on a real GPU or on lavapipe as docs/litert.md starts it."""

import sys
from contextlib import ExitStack

import pytest

from conformance.errors import DeviceError
from conformance.evaluate.expected import run_reference
from conformance.targets.litert_host import open_litert
from tests.support import conformance, results_in, unavailable, write_cases
from tests.targets.litert_host.support import cases_of, results_on, verdicts

pytestmark = pytest.mark.xdist_group("litert_gpu")

DENSE = """
- name: dense
  op: FULLY_CONNECTED
  inputs: {rows: {shape: [64, 16]}}
  constants: {weights: {shape: [65, 16]}, bias: {shape: [65], data: {uniform: [-0.1, 0.1]}}}
  variations: [relaxed]
"""


@pytest.fixture(scope="module")
def gpus():
    with ExitStack() as stack:
        try:
            names = ("gpu", "gpu-float16")
            targets = [stack.enter_context(open_litert(name, f"litert:{name}")) for name in names]
        except DeviceError as error:
            unavailable(str(error))
        yield targets


def test_float16_is_caught_where_float32_was_asked_for(gpus, tmp_path):
    cases = cases_of(tmp_path, DENSE)
    careful, hasty = (verdicts(results_on(gpu, cases)) for gpu in gpus)
    assert careful == {"dense": "pass", "dense[relaxed]": "pass"}
    assert hasty["dense"] in ("mismatch", "imprecise")
    assert hasty["dense[relaxed]"] == "pass"


def test_only_a_relaxed_case_is_computed_in_float16(gpus, tmp_path):
    entry = "- {name: odd, op: ABS, inputs: {x: {data: [-2049]}}, variations: [relaxed]}"
    jobs = [run_reference(case, 60).job() for case in cases_of(tmp_path, entry)]
    strict, relaxed = (outcome.outputs[0].item() for outcome in gpus[0].run(jobs, 60))
    assert strict == 2049
    assert relaxed in (2048, 2050)


def test_a_node_left_to_the_cpu_is_no_pass_for_the_gpu(gpus, tmp_path):
    cases = cases_of(
        tmp_path,
        """
        - name: left
          inputs: {x: {shape: [1, 2, 2, 3]}}
          operations:
            - {op: ABS, inputs: [x], outputs: [a]}
            - {op: L2_NORMALIZATION, inputs: [a], outputs: [y]}
        """,
    )
    left = results_on(gpus[0], cases)["left"]
    assert left.verdict == "unsupported"
    assert "left it to the CPU: L2_NORMALIZATION" in left.message


def test_a_model_that_is_claimed_and_then_fails_to_compile_is_an_error(gpus, tmp_path):
    entry = f"""
    - name: residual
      inputs: {{x: {{shape: [1, 10, 8]}}}}
      constants:
        w: {{type: quant8_symm_per_channel, shape: [8, 8], channel_dim: 0,
            channel_scales: {[0.004] * 8}}}
        b: {{shape: [8]}}
      operations:
        - {{op: DEQUANTIZE, inputs: [w], outputs: [wf]}}
        - {{op: FULLY_CONNECTED, inputs: [x, wf, b], outputs: [y]}}
        - {{op: ADD, inputs: [x, y], outputs: [z]}}
    """
    cases = write_cases(tmp_path / "t.yaml", entry)
    done = conformance("run", cases, "--device", "litert:gpu", "--out", tmp_path / "out")
    (result,) = results_in(tmp_path / "out")
    assert (done.code, result["verdict"]) == (1, "error")
    assert "failed to compile" in result["message"]
    assert all("Shape mismatch" in text for text in (result["message"], result["log"], done.text))


def test_int16_reaches_the_gpu_though_the_python_api_has_no_such_buffer(gpus, tmp_path):
    entry = """
    - name: copy
      op: CAST
      inputs: {x: {type: quant16_symm, scale: 0.5, shape: [4]}}
      outputs: {y: {type: quant16_symm, scale: 0.5}}
    """
    result = results_on(gpus[0], cases_of(tmp_path, entry))["copy"]
    assert result.verdict == "pass"


def test_an_overflow_of_float16_is_told_with_its_cause(gpus, tmp_path):
    entry = """
    - name: sum_then_scale
      relaxed: true
      inputs: {x: {shape: [1, 112, 112, 4], data: {fill: 8}}}
      constants: {k: {data: [0.0000797]}}
      operations:
        - {op: REDUCE_SUM, inputs: [x], params: {axes: [1, 2]}, outputs: [s]}
        - {op: MUL, inputs: [s, k], outputs: [y]}
    """
    cases = write_cases(tmp_path / "t.yaml", entry)
    done = conformance("run", cases, "--device", "litert:gpu", cwd=tmp_path)
    assert (done.code, "got inf" in done.text) == (3, True)
    assert "REDUCE_SUM's result s reaches 100,352" in done.text


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the GPU isn't reached by Vulkan")
@pytest.mark.slow
def test_a_machine_without_a_gpu_is_told_how_to_get_one(tmp_path):
    cases, nothing = write_cases(tmp_path / "cases.yaml", DENSE), str(tmp_path / "none.json")
    env = {"VK_ICD_FILENAMES": nothing, "VK_DRIVER_FILES": nothing}
    done = conformance("run", cases, "--device", "litert:gpu", "--jobs", 1, cwd=tmp_path, env=env)
    assert done.code == 3
    assert "install Mesa's lavapipe" in done.text
