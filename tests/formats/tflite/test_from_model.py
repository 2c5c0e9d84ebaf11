"""An exported file must give, in LiteRT itself, what the reference gives for its case."""

import numpy as np
import pytest

from conformance.formats.errors import FormatError
from conformance.formats.tflite import model_bytes, read_cases
from conformance.formats.tflite.reading import read_subgraphs
from conformance.judge import Verdict
from conformance.reference import Executor
from tests.formats.tflite.models import on_litert
from tests.support import conformance, results_in, write_cases
from tests.targets.litert_host.support import cases_of

FAILURES = [verdict for verdict in Verdict if verdict.fails]
IMAGE = "inputs: {x: {shape: [2, 5, 6, 4]}}"
FILTER = "constants: {f: {shape: [4, 2, 3, 4]}, b: {shape: [4]}}"
PADS = "padding: {left: 1, right: 0, top: 0, bottom: 1}"
INT8 = "type: quant8_asymm_signed, scale: 0.1"

REWRITTEN = {
    "nchw": f"op: MAX_POOL_2D, {IMAGE}, params: {{filter: 2, layout: nchw}}",
    "padded pool": f"op: MAX_POOL_2D, {IMAGE}, params: {{filter: 2, {PADS}}}",
    "padded convolution": f"op: CONV_2D, {IMAGE}, {FILTER}, params: {{{PADS}}}",
    "cut": f"op: TRANSPOSE_CONV_2D, {IMAGE}, {FILTER}, params: {{stride: 2, {PADS}}}",
    "groups": f"op: GROUPED_CONV_2D, {IMAGE}, params: {{groups: 2}},"
    "constants: {f: {shape: [4, 2, 3, 2]}, b: {shape: [4]}}",
    "axis": f"op: SOFTMAX, {IMAGE}, params: {{axis: 1}}",
    "shuffle": f"op: CHANNEL_SHUFFLE, {IMAGE}, params: {{groups: 2, axis: 2}}",
    "no scalar": f"op: MEAN, {IMAGE}, params: {{axes: [0, 1, 2, 3]}}",
    "floor": "op: DIV, inputs: {a: {type: int32, data: [-7, 7]}, b: {type: int32, data: [2, -2]}}",
    "state": "op: SVDF, params: {rank: 2}, inputs: {x: {shape: [2, 3]}, f: {shape: [4, 3]},"
    "t: {shape: [4, 5]}, b: {shape: [2]}, state: {shape: [2, 20]}}",
}

DIFFERENT = {
    "has no alpha": "op: ELU, inputs: {x: {shape: [4]}}, params: {alpha: 2}",
    "has no beta": "op: LOG_SOFTMAX, inputs: {x: {shape: [4]}}, params: {beta: 2}",
    "would count in the mean": f"op: AVERAGE_POOL_2D, {IMAGE}, params: {{filter: 2, {PADS}}}",
    "one scale and zero point": f"op: MAXIMUM, inputs: {{a: {{{INT8}, shape: [2]}},"
    f"b: {{{INT8}, shape: [2], zero_point: 1}}}}, outputs: {{y: {{{INT8}}}}}",
    "booleans no order": "op: LESS, inputs: {a: &a {type: bool, shape: [2]}, b: *a}",
    "joins stored int16 values": "op: CONCATENATION, outputs: {y: {scale: 2}},"
    "inputs: {a: {type: quant16_symm, scale: 1, shape: [2]}}",
    "FLOOR_DIV has no activation": "op: DIV, params: {activation: relu},"
    "inputs: {a: {type: int32, data: [-1]}, b: {type: int32, data: [1]}}",
    "refuses to divide integers by zero": "op: DIV,"
    "inputs: {a: {type: int32, data: [1, 1]}, b: {type: int32, data: [1, 0]}}",
    "too large for TFLite's float32": "op: CONV_2D, outputs: {y: {scale: 1}},"
    "inputs: {x: {type: quant8_asymm_signed, scale: 1e20, shape: [1, 1, 1, 1]}},"
    "constants: {f: {type: quant8_symm_per_channel, channel_scales: [1e20], shape: [1, 1, 1, 1]},"
    "b: {type: int32, shape: [1]}}",
    "NNAPI must refuse": "op: ABS, inputs: {x: {type: bool, shape: [2]}}, expect_error: true,"
    "outputs: {y: {type: bool, shape: [2]}}",
}


def case_from(folder, fields):
    (case,) = cases_of(folder, f"- {{name: case, {fields}}}")
    return case


@pytest.mark.parametrize("name", REWRITTEN)
def test_a_rewrite_keeps_the_meaning_there_and_back(name, tmp_path):
    case = case_from(tmp_path, REWRITTEN[name])
    content, expected = model_bytes(case), Executor().execute(case.model, case.inputs)
    for ours, theirs in zip(expected, on_litert(content, case.inputs), strict=True):
        np.testing.assert_allclose(theirs, ours, atol=1e-5, strict=True)
    if name != "state":  # A state that a layer changes can't be read in NNAPI.
        (path := tmp_path / "model.tflite").write_bytes(content)
        again, *_ = read_cases(path)
        (result,) = Executor().execute(again.model, case.inputs)
        np.testing.assert_allclose(result, expected[0], atol=1e-5, strict=True)


@pytest.mark.parametrize("reason", DIFFERENT)
def test_another_definition_is_refused_with_the_reason(reason, tmp_path):
    with pytest.raises(FormatError, match=reason):
        model_bytes(case_from(tmp_path, DIFFERENT[reason]))


@pytest.mark.slow
def test_the_command_exports_what_it_can_and_overwrites_nothing(tmp_path):
    entries = f"""
        - {{name: soft, {REWRITTEN["axis"]}}}
        - {{name: other, {DIFFERENT["has no alpha"]}}}
    """
    cases, out = write_cases(tmp_path / "mine.yaml", entries), tmp_path / "out"
    done = conformance("export", cases, "--format", "tflite", "--out", out)
    assert done.code == 1
    assert "mine/other: ELU: TFLite's has no alpha" in done.text
    (path,) = out.iterdir()
    (y,) = on_litert(path.read_bytes(), [np.zeros((2, 5, 6, 4), np.float32)])
    np.testing.assert_allclose(y, 1 / 5)
    path.write_bytes(b"mine")
    assert "already exists" in conformance("export", cases, "--format", "tflite", "--out", out).text
    assert path.read_bytes() == b"mine"


@pytest.mark.slow
def test_the_smoke_cases_fail_only_on_the_faults_that_the_manual_lists(tmp_path):
    conformance("run", "--tag", "smoke", "--device", "litert", "--jobs", 1, "--out", tmp_path)
    results = results_in(tmp_path)
    assert len({op for each in results if each["verdict"] == "pass" for op in each["ops"]}) >= 120
    known = ("local_response_normalization/", "lstm/no_activation", "quantize/far_out_of_range")
    known += ("one_hot/out_of_range[kind=int64]",)
    others = [each for each in results if not any(part in each["id"] for part in known)]
    assert {each["verdict"] for each in others}.isdisjoint(("not_run", *FAILURES))


def test_a_reshape_has_no_empty_options_which_intels_plugin_takes_for_a_scalar(tmp_path):
    (case,) = cases_of(tmp_path, f"- {{name: flat, op: RESHAPE, {IMAGE}, params: {{shape: [-1]}}}}")
    (tmp_path / "model.tflite").write_bytes(model_bytes(case))
    (node,) = read_subgraphs(tmp_path / "model.tflite")[0].nodes
    assert (node.kind, node.options) == ("RESHAPE", None)
