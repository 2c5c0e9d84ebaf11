"""A failure reduces to what its fault needs, and to nothing that a correct driver fails."""

from dataclasses import replace

import pytest

from benchmarks.reducing import reduce_case
from conformance import load_cases
from conformance.diagnosis.explanation import Explanation
from conformance.evaluate import evaluate_cases
from conformance.investigate.repro import write_repro
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Outcome, Status
from conformance.targets.simulated import SimulatedTarget
from tests.support import conformance, results_in, write_cases

FILLER = "".join(
    f"        - {{op: {name}, inputs: [t{n}], outputs: [t{n + 1}]}}\n"
    for n, name in enumerate(["NEG", "RELU6", "TANH", "ABS", "SQRT", "NEG"] * 3)
)
LONG = f"""
    - name: long
      inputs:
        image: {{shape: [2, 9, 8, 3]}}
      constants:
        filter: {{shape: [6, 3, 3, 3]}}
        bias: {{shape: [6]}}
      operations:
        - op: PAD_V2
          inputs: [image]
          params: {{paddings: [[0, 0], [2, 1], [1, 3], [0, 0]], value: 0.37}}
          outputs: [padded]
        - {{op: CONV_2D, inputs: [padded, filter, bias], params: {{stride: 2}}, outputs: [t0]}}
{FILLER}      outputs: [t18]
"""


def case_of(tmp_path, text):
    (case,) = load_cases(write_cases(tmp_path / "case.yaml", text))
    return case


def shapes_of(case):
    main = case.model.main
    held = [*case.inputs, *(each.value for each in main.operands if each.value is not None)]
    return [list(each.shape) for each in held if each.ndim]


def verdict(case, driver):
    (judged,) = evaluate_cases([case], SimulatedTarget(driver))
    return judged.result.verdict


def repro_of(reduction, folder):
    explanation = Explanation("npu", "t/a", "sync", reduction.best.kind)
    return write_repro(reduction.best, explanation, SimulatedTarget().identity, folder / "a.yaml")


@pytest.mark.slow
def test_a_long_graph_reduces_to_the_pair_that_is_fused(tmp_path):
    run, out, fault = tmp_path / "run", tmp_path / "out", "simulated:padding_fused_as_zeros"
    conformance("run", write_cases(tmp_path / "t.yaml", LONG), "--device", fault, "--out", run)
    done = conformance("reduce", run, "t/long", "--device", fault, "--out", out)
    assert done.code == 0
    assert "From 20 operations" in done.text
    assert sorted(path.suffix for path in out.iterdir()) == [".c", ".yaml"]
    (case,) = load_cases(out)
    assert [each.name for each in case.model.main.operations] == ["PAD_V2", "CONV_2D"]
    assert case.inputs[0].shape == (1, 1, 1, 1)
    assert conformance("run", out, "--device", fault, "--out", tmp_path / "a").code == 1
    assert conformance("run", out, "--device", "simulated", "--out", tmp_path / "b").code == 0

    again = conformance("reduce", run, "--device", "simulated", "--out", tmp_path / "none")
    assert (again.code, "does not reproduce" in again.text) == (1, True)
    assert not (tmp_path / "none").exists()
    assert "already holds" in conformance("reduce", run, "--out", out).text
    assert "no case called short failed" in conformance("reduce", run, "short").text


@pytest.mark.parametrize(
    ("fault", "text", "shapes"),
    [
        (
            "many_channels_reuse_bias",
            "op: FULLY_CONNECTED, inputs: {x: {shape: [3, 20]}, w: {shape: [300, 20]},"
            " b: {shape: [300]}}",
            [[1, 1], [257, 1], [257]],
        ),
        (
            "depthwise_multiplier_order",
            "op: DEPTHWISE_CONV_2D, inputs: {x: {shape: [2, 6, 7, 3]}, w: {shape: [1, 3, 2, 12]},"
            " b: {shape: [12]}}, params: {multiplier: 4, stride: 2, activation: relu6}",
            [[1, 1, 1, 2], [1, 1, 1, 6], [6]],
        ),
        (
            "gather_index_16_bits",
            "op: GATHER, inputs: {x: {shape: [70001]}, i: {type: int32, data: [3, 70000]}}",
            [[65537], [1]],
        ),
        (
            "single_element_crashes",
            "op: SOFTMAX, inputs: {x: {shape: [1, 1, 1, 1]}}, params: {beta: 0.7}",
            [[1]],
        ),
        (
            "tanh_overflows",
            f"op: TANH, inputs: {{x: {{data: {[0.5] * 700 + [300] + [0.5] * 99}}}}}",
            [[1]],
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_shapes_shrink_as_far_as_the_fault_allows(tmp_path, fault, text, shapes):
    original = case_of(tmp_path, f"- {{name: a, {text}}}")
    reduction = reduce_case(original, SimulatedTarget(fault))
    assert shapes_of(reduction.case) == shapes
    assert reduction.compilations <= 120
    assert verdict(reduction.case, fault) == verdict(original, fault) != "pass"
    assert verdict(reduction.case, "winograd") == "pass"


def test_an_empty_tensor_keeps_the_operation_that_makes_it(tmp_path):
    text = """
        - name: empty
          inputs: {x: {shape: [3, 4]}}
          operations:
            - {op: ABS, inputs: [x], outputs: [a]}
            - {op: STRIDED_SLICE, inputs: [a], params: {begin: [1, 0], end: [1, 4]}, outputs: [e]}
            - {op: CONCATENATION, inputs: [x, a, e, x], params: {axis: 0}, outputs: [y]}
          outputs: [y]
    """
    reduction = reduce_case(case_of(tmp_path, text), SimulatedTarget("empty_input_crashes"))
    slicing, joining = reduction.case.model.main.operations
    assert (slicing.name, joining.name, len(joining.inputs)) == (
        "STRIDED_SLICE",
        "CONCATENATION",
        2,
    )


def test_a_signature_ends_as_soon_as_the_fault_allows(tmp_path):
    text = """
        - name: resize
          op: RESIZE_BILINEAR
          inputs: {x: {shape: [2, 3, 5, 4]}}
          params: {size: {height: 7, width: 4}, layout: nchw, align_corners: true}
    """
    reduction = reduce_case(case_of(tmp_path, text), SimulatedTarget("resize_swaps_sides"))
    assert len(reduction.case.model.main.operations[0].inputs) == 3


def test_a_crash_stays_a_crash_beside_a_simpler_wrong_answer(tmp_path):
    text = """
        - name: both
          inputs: {x: {shape: [2, 5]}}
          temporaries: {q: {type: quant8_asymm, scale: 0.01, zero_point: 128}}
          operations:
            - {op: ADD, inputs: [x, x], outputs: [sum]}
            - {op: QUANTIZE, inputs: [sum], outputs: [q]}
            - {op: CONCATENATION, inputs: [q, q], params: {axis: 0}, outputs: [y]}
          outputs: {y: {scale: 0.01, zero_point: 128}}
    """
    target = SimulatedTarget("same_operand_twice+quantize_then_concatenation_crashes")
    reduction = reduce_case(case_of(tmp_path, text), target)
    assert reduction.case.model.operation_names == ["CONCATENATION", "QUANTIZE"]
    assert reduction.best.result.verdict == "crash"


@pytest.mark.slow
def test_a_fault_of_one_mode_is_reduced_in_that_mode(tmp_path):
    path = write_cases(
        tmp_path / "t.yaml", "- {name: a, op: ADD, inputs: {a: {shape: [9, 7]}, b: {shape: [7]}}}"
    )
    run = tmp_path / "run"
    conformance("run", path, "--device", "simulated:burst_lags", "--mode", "all", "--out", run)
    assert [each["mode"] for each in results_in(run) if each["verdict"] != "pass"] == ["burst"]
    assert conformance("reduce", run).code == 0
    assert "--mode burst" in load_cases(run / "reduced")[0].description
    assert "ANeuralNetworksBurst" in next(run.glob("reduced/*.c")).read_text()


class AlwaysCrashes(SimulatedTarget):
    """Crashes on every model."""

    def __init__(self):
        super().__init__()
        self.crashes = 0

    def run(self, jobs, timeout):
        for _ in jobs:
            self.crashes += 1
            yield Outcome(Status.CRASHED, Stage.COMPILE)


def test_a_phone_is_spared_most_crashes(tmp_path):
    text = "{x: {shape: [2, 9, 8, 3]}, w: {shape: [6, 3, 3, 3]}, b: {shape: [6]}}"
    target = AlwaysCrashes()
    case = case_of(tmp_path, f"- {{name: a, op: CONV_2D, inputs: {text}}}")
    assert shapes_of(reduce_case(case, target).case) == [[1, 1, 1, 1], [1, 1, 1, 1], [1]]
    assert target.crashes <= 10


def test_simpler_data_stay_in_the_domain_and_so_get_a_program(tmp_path):
    case = case_of(tmp_path, "- {name: a, op: LOG, inputs: {x: {data: [2.7, 3.1]}}}")
    reduction = reduce_case(case, AlwaysCrashes())
    paths = repro_of(reduction, tmp_path / "out")
    assert reduction.case.inputs[0].tolist() == [1]
    assert [path.suffix for path in paths] == [".yaml", ".c"]


@pytest.mark.slow
def test_a_finding_on_another_device_is_said_to_be_left_out(tmp_path):
    path = write_cases(
        tmp_path / "t.yaml",
        "- {name: a, op: ELU, inputs: {x: {data: [-1, 2]}}, params: {alpha: 2}}",
    )
    one, two = "simulated:elu_ignores_alpha", "simulated:stale_repeat"
    conformance(
        "run", path, "--device", one, "--device", two, "--mode", "sync", "--out", tmp_path / "run"
    )
    done = conformance("reduce", tmp_path / "run", "--device", one)
    assert (done.code, f"Left out, as it failed on {two}" in done.text) == (0, True)


def test_an_omitted_input_keeps_a_shape_that_a_driver_can_compile(tmp_path):
    text = """
        - name: a
          op: SVDF
          inputs:
            x: {shape: [2, 3]}
            features: {shape: [4, 3]}
            times: {shape: [4, 5]}
            bias: {shape: [4], omitted: true}
            state: {shape: [2, 20]}
    """
    repro_of(reduce_case(case_of(tmp_path, text), AlwaysCrashes()), tmp_path / "out")
    (case,) = load_cases(tmp_path / "out")
    assert (shapes_of(replace(case, inputs=case.inputs[:3])), verdict(case, "float32")) == (
        [[1, 1]] * 3,
        "pass",
    )


@pytest.mark.slow
def test_a_default_with_many_digits_is_not_traded_for_a_rounder_number(tmp_path):
    example = conformance("ops", "QUANTIZED_LSTM").text.partition("cases:\n")[2]
    case = case_of(tmp_path, example)
    paths = repro_of(reduce_case(case, AlwaysCrashes()), tmp_path / "out")
    assert "gate_scale" not in paths[0].read_text()
