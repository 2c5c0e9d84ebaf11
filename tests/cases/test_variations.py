import numpy as np
import pytest

from conformance.model import Storage
from conformance.ops import Arithmetic, Tensor
from conformance.reference import Executor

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
