import numpy as np
import pytest

from conformance.cases import Selection, load_cases
from conformance.model import Storage
from conformance.ops import Arithmetic, Tensor
from conformance.reference import Executor
from tests.support import write_cases

GRAPH = """
    - name: a
      inputs: {image: {shape: [2, 5, 6, 3]}}
      constants:
        filter: {shape: [4, 2, 2, 3]}
        bias: {shape: [4]}
        offsets: {shape: [4]}
      operations:
        - {op: CONV_2D, inputs: [image, filter, bias], outputs: [features]}
        - {op: MUL, inputs: [features, offsets], outputs: [scaled]}
        - {op: MAX_POOL_2D, inputs: [scaled], params: {filter: 2}, outputs: [pooled]}
      variations: VARIATIONS
"""


@pytest.fixture
def varied(load):
    """The unchanged case, and the one with all of these variations."""

    def pair(*names):
        cases = load(GRAPH.replace("VARIATIONS", str([[name] for name in names])))
        return cases[0], cases[-1]

    return pair


def real_answer(case):
    (result,) = Executor().execute(case.model, case.inputs)
    return Arithmetic().real(Tensor.holding(case.model.main.output_operands[0], result))


def tensor_types(case):
    return {str(operand.type) for operand in case.model.main.operands if operand.type.is_tensor}


@pytest.mark.parametrize(
    ("names", "types", "error"),
    [
        (["float16"], {"float16"}, 0.01),
        (["quant8"], {"quant8_asymm", "int32"}, 0.06),
        (["quant8_signed"], {"quant8_asymm_signed", "int32"}, 0.06),
        (["per_channel"], {"quant8_asymm", "quant8_symm_per_channel", "int32"}, 0.06),
        (
            ["per_channel", "quant8_signed"],
            {"quant8_asymm_signed", "quant8_symm_per_channel", "int32"},
            0.06,
        ),
    ],
)
def test_another_type_computes_nearly_the_same(varied, names, types, error):
    base, case = varied(*names)
    assert tensor_types(case) == types
    np.testing.assert_allclose(real_answer(case), real_answer(base), atol=error)


def test_nchw_reaches_through_element_wise_operations(varied):
    base, case = varied("nchw")
    np.testing.assert_array_equal(real_answer(case), real_answer(base).transpose(0, 3, 1, 2))
    assert (base.feature_level, case.feature_level) == (1, 3)


def test_storage_variations_keep_the_answer(varied):
    base, case = varied("constants_as_inputs", "shared_constants")
    assert len(case.inputs) == 4
    assert {o.storage for o in case.model.main.operands if o.is_constant} == {Storage.SHARED}
    np.testing.assert_array_equal(real_answer(case), real_answer(base))


def test_expect_stays_only_where_the_arithmetic_does(load):
    cases = load("""
        - name: a
          op: MAX_POOL_2D
          inputs: {x: {shape: [1, 1, 2, 2], data: [1, 2, 3, 4]}}
          params: {filter: 1}
          expect: [1, 2, 3, 4]
          variations: [relaxed, nchw, float16, quant8, relu1]
    """)
    expected = [None if c.expected[0] is None else c.expected[0].ravel().tolist() for c in cases]
    assert expected == [[1, 2, 3, 4], [1, 2, 3, 4], [1, 3, 2, 4], None, None, None]
    assert real_answer(cases[-1]).max() == 1


def test_a_quantized_activation_leaves_room_for_its_absence_to_show(load):
    *_, case = load("""
        - name: a
          op: ADD
          inputs: {a: {data: [-9, 9]}, b: {data: [0]}}
          variations: [[relu6], [quant8]]
    """)
    (result,) = Executor().execute(case.model, case.inputs)
    assert result.tolist() == pytest.approx([127.5, 212.5], abs=1)


def test_int32_scales_fractions_up(load):
    _, case = load("""
        - {name: a, op: ADD, inputs: {a: {data: [0.5, -0.1]}, b: {data: [3]}}, variations: [int32]}
    """)
    assert [values.tolist() for values in case.inputs] == [[100, -20], [3]]


@pytest.mark.parametrize(
    ("variations", "reason"),
    [("[int32]", "CONV_2D doesn't take int32"), ("[[float16], [relaxed]]", "no float32 tensor")],
)
def test_one_that_cannot_apply_is_a_mistake(mistakes, variations, reason):
    (found,) = mistakes(GRAPH.replace("VARIATIONS", variations))
    assert found.startswith("12:15: a: the variation ")
    assert reason in found


def labels(cases):
    return [case.id.partition("[")[2].rstrip("]") for case in cases]


@pytest.mark.parametrize(
    ("operation", "axes"),
    [
        ("op: SOFTMAX, inputs: {x: X}", [0, 1, 2, -3, -2, -1]),
        ("op: ARGMAX, inputs: {x: X}, params: {axis: 1}", [0, 2, -3, -2, -1]),
        ("op: SPLIT, inputs: {x: X}, params: {axis: -1, splits: 2}", [0, 1, 2, -3, -2]),
        ("op: CONCATENATION, inputs: {x: X, y: {shape: [5, 3, 4]}}", [1, 2]),
        ("op: PACK, inputs: {x: X, y: X}", [1, 2, 3]),
        ("op: REVERSE, inputs: {x: X}, params: {axis: [1]}", [0, 2]),
        ("op: MEAN, inputs: {x: X}, params: {axes: [2, 0]}", [0, 1, -3, -2, -1]),
        ("op: MEAN, inputs: {x: X}, params: {axes: [0], keep_dims: true}", [1, 2, -3, -2, -1]),
        ("op: GATHER, inputs: {x: X, i: {type: int32, data: [[1, 0]]}}", [1, 2, -3, -2, -1]),
    ],
)
def test_every_axis_computes_the_same_values(load, operation, axes):
    operation = operation.replace(": X", ": {shape: [2, 3, 4]}")
    base, *cases = load(f"- {{name: a, {operation}, variations: [every_axis]}}")
    assert labels(cases) == [f"axis={axis}" for axis in axes]
    values = [np.sort(Executor().execute(c.model, c.inputs)[0], None) for c in (base, *cases)]
    np.testing.assert_allclose(values[1:], [values[0]] * len(cases), rtol=1e-6)


def test_an_axis_is_selected_by_its_label(tmp_path):
    entry = """
        - name: a
          op: SOFTMAX
          inputs: {x: {shape: [2, 3]}}
          variations: [[every_axis], [quant8]]
          tagged: {smoke: ["axis=-2,quant8"]}
    """
    paths = [write_cases(tmp_path / "t.yaml", entry)]
    (case,) = load_cases(paths, selection=Selection(tags=("smoke",)))
    assert case.inputs[0].shape == (3, 2)
    cases = load_cases(paths, selection=Selection("axis=0"))
    assert labels(cases) == ["axis=0", "axis=0,quant8"]


@pytest.mark.parametrize(
    ("tensor", "copier"),
    [
        ("{shape: [2, 3]}", "RESHAPE"),
        ("{shape: [2, 1, 3, 1, 2]}", "CAST"),
        ("{type: int32, shape: [2]}", "CAST"),
        ("{shape: [0, 2], data: [[1, 2]]}", "SLICE"),
    ],
)
def test_internal_tensors_are_exact_copies(load, tensor, copier):
    base, *_, case = load(f"""
        - name: a
          op: NEG
          inputs: {{x: {tensor}}}
          variations: [[internal_inputs], [internal_outputs]]
    """)
    assert [case.model.main.operations[i].name for i in (0, 1)] == [copier, "NEG"]
    assert len(case.model.main.operations) == 3
    assert case.model.main.output_operands[0].name == base.model.main.output_operands[0].name
    np.testing.assert_array_equal(real_answer(case), real_answer(base))


def test_unknown_shapes_tell_only_ranks(varied):
    base, case = varied("unknown_shapes")
    main = case.model.main
    assert {main.operands[each.outputs[0]].shape for each in main.operations} == {(0, 0, 0, 0)}
    np.testing.assert_array_equal(real_answer(case), real_answer(base))


def test_a_padding_value_is_quantized_like_the_input(load):
    _, *cases = load("""
        - name: a
          op: PAD_V2
          inputs: {x: {data: [1, -1]}}
          params: {paddings: [[1, 0]], value: 2.5}
          variations: [quant8, quant8_signed]
    """)
    for case in cases:
        assert real_answer(case).tolist() == pytest.approx([2.5, 1, -1], abs=0.02)


def test_the_other_sign_keeps_the_real_numbers(load):
    base, case = load("""
        - name: a
          op: PAD_V2
          inputs: {x: {type: quant8_asymm, scale: 0.5, zero_point: 3, data: [0, 255]}}
          params: {paddings: [[1, 0]], value: 200}
          variations: [quant8_signed]
    """)
    assert case.inputs[0].tolist() == [-128, 127]
    np.testing.assert_array_equal(real_answer(case), real_answer(base))


def test_compared_values_stay_equal(load):
    _, case = load("""
        - name: a
          op: EQUAL
          inputs: {a: {data: [0.3, 1]}, b: {data: [0.3, -7]}}
          variations: [quant8]
    """)
    assert real_answer(case).tolist() == [1, 0]


def test_weights_avoid_the_lowest_stored_value(varied):
    _, case = varied("quant8_signed")
    (weights,) = (each for each in case.model.main.operands if each.name == "filter")
    assert weights.value.min() == -127


def test_a_range_reaches_past_the_case_s_own_activation(load):
    _, case = load("""
        - name: a
          op: ADD
          inputs: {a: {data: [-9, 9]}, b: {data: [0]}}
          params: {activation: relu6}
          variations: [quant8]
    """)
    (result,) = Executor().execute(case.model, case.inputs)
    assert result.tolist() == pytest.approx([42.5, 212.5], abs=1)


def test_nchw_reorders_an_output_shape(load):
    base, case = load("""
        - name: a
          op: TRANSPOSE_CONV_2D
          inputs: {x: {shape: [1, 2, 3, 1]}, filter: {shape: [5, 2, 2, 1]}, bias: {shape: [5]}}
          params: {output_shape: [1, 4, 6, 5], padding: same, stride: 2}
          variations: [nchw]
    """)
    np.testing.assert_array_equal(real_answer(case), real_answer(base).transpose(0, 3, 1, 2))
