import numpy as np
import pytest

from conformance import load_cases
from conformance.cases import Selection
from conformance.cases import load_cases as load_selected
from conformance.errors import UsageError
from conformance.model import OperandType, Storage
from tests.support import write_cases

SWEEP = """
    - name: sweep
      tags: [slow]
      op: MAX_POOL_2D
      matrix:
        padding: [same, {name: uneven, top: 1, bottom: 0, left: 0, right: 1}]
        stride: [{height: 2, width: 3}]
      inputs: {image: {shape: [1, 4, 5, 2]}}
      params: {padding: $padding, stride: $stride, filter: 2}
      variations: [[nchw], [float16]]
    - {name: sum, op: ADD, inputs: {a: {shape: [3]}, b: {shape: [3]}}}
"""


def operand_values(case):
    main = case.model.main
    return [main.operands[i].value.item() for i in main.operations[0].inputs[1:]]


def test_ids_hold_the_path_below_the_folder_and_the_labels(tmp_path):
    path = write_cases(tmp_path / "pooling" / "max.yaml", SWEEP)
    assert [case.id for case in load_cases(tmp_path)][:5] == [
        "pooling/max/sweep[padding=same,stride=2x3]",
        "pooling/max/sweep[padding=same,stride=2x3,float16]",
        "pooling/max/sweep[padding=same,stride=2x3,nchw]",
        "pooling/max/sweep[padding=same,stride=2x3,nchw,float16]",
        "pooling/max/sweep[padding=uneven,stride=2x3]",
    ]
    assert load_cases(path)[-1].id == "max/sum"


def test_the_oldest_signature_is_sent_with_the_width_first(load):
    cases = load(SWEEP)
    assert operand_values(cases[0]) == [1, 3, 2, 2, 2, 0]
    assert operand_values(cases[2]) == [1, 3, 2, 2, 2, 0, True]
    assert operand_values(cases[4]) == [0, 1, 1, 0, 3, 2, 2, 2, 0]


def test_random_data_depends_on_the_names_and_the_seed_alone(tmp_path, load):
    a, b = load(SWEEP)[-1].inputs
    # Pinned: a change would give stored case ids other data.
    assert a.tolist() == pytest.approx([0.1507469, 0.6384538, 0.8098914])
    assert not np.array_equal(a, b)
    assert not np.array_equal(a, load(SWEEP, seed=1)[-1].inputs[0])
    elsewhere = write_cases(tmp_path / "deep" / "t.yaml", SWEEP.splitlines()[-1])
    np.testing.assert_array_equal(a, load_cases(elsewhere)[0].inputs[0])


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("data: [[1, 2], [3, 4]]", [[1, 2], [3, 4]]),
        ("shape: [0, 2], data: [1, 2, 3, 4]", [[1, 2], [3, 4]]),
        ("shape: [3], data: {fill: 2}", [2, 2, 2]),
        ("shape: [5], data: {range: [8, 2, -2]}", [8, 6, 4, 8, 6]),
        ("data: {range: [1, 1.3, 0.1]}", [1, 1.1, 1.2]),
        ("shape: [3], data: {repeat: [7, 9]}", [7, 9, 7]),
        ("data: [.inf, -Infinity]", [np.inf, -np.inf]),
        ("shape: [2, 1], data: {file: x.npy}", [[5], [6]]),
    ],
)
def test_data(tmp_path, load, keys, expected):
    np.save(tmp_path / "x.npy", [5, 6])
    (case,) = load(f"- {{name: a, op: ADD, inputs: {{a: &a {{{keys}}}, b: *a}}}}")
    np.testing.assert_array_equal(case.inputs[0], np.float32(expected), strict=True)


@pytest.mark.parametrize(
    ("keys", "values"),
    [
        ("type: int32, data: {uniform: [-1, 1]}", {-1, 0, 1}),
        ("data: {integers: [2, 4]}", {2, 3, 4}),
        ("data: {choice: [0.5, 9]}", {0.5, 9}),
    ],
)
def test_random_data_takes_every_allowed_value_and_no_other(load, keys, values):
    (case,) = load(f"- {{name: a, op: ADD, inputs: {{a: &a {{shape: [99], {keys}}}, b: *a}}}}")
    assert set(case.inputs[0].tolist()) == values


def test_a_pickle_in_an_npy_file_is_not_loaded(tmp_path, mistakes):
    np.save(tmp_path / "x.npy", np.array([{}], object))
    (found,) = mistakes("- {name: a, op: ADD, inputs: {a: {data: {file: x.npy}}, b: {data: [1]}}}")
    assert "x.npy isn't a .npy file of numbers" in found


def test_types_scales_and_shapes_are_inferred_whatever_the_order(load):
    (case,) = load("""
        - name: a
          inputs: {image: {type: quant8_asymm, scale: 0.5, shape: [1, 5, 5, 2]}}
          constants:
            filter: {type: quant8_asymm, scale: 0.25, shape: [3, 2, 2, 2], storage: Shared}
            bias: {type: int32, shape: [3]}
          temporaries: {features: {scale: 2, zero_point: 7}}
          operations:
            - {op: MAX_POOL_2D, inputs: [features], params: {filter: 3}, outputs: [pooled]}
            - {op: CONV_2D, inputs: {bias: bias, input: image, filter: filter}, outputs: [features]}
    """)
    operands = {operand.name: operand for operand in case.model.main.operands}
    assert operands["bias"].quantization.scale == 0.125
    assert operands["filter"].storage is Storage.SHARED
    (output,) = case.model.main.output_operands
    assert output[:3] == ("pooled", OperandType.TENSOR_QUANT8_ASYMM, (1, 2, 2, 3))
    assert output.quantization[:2] == (2, 7)


def test_an_invalid_case_is_kept_as_it_is_written(load):
    (case,) = load("""
        - name: a
          expect_error: true
          inputs: {x: {data: [1]}}
          constants: {short: {shape: [4], data: [1, 2]}, code: {type: FLOAT32, data: 0}}
          operations: [{op: ADD, operands: [x, short, code, code], outputs: [x]}]
          outputs: [x]
    """)
    main = case.model.main
    assert main.inputs == main.outputs == main.operations[0].outputs
    assert (main.operands[1].shape, main.operands[1].value.size) == ((4,), 2)
    assert main.operations[0].inputs == (0, 1, 2, 2)


@pytest.mark.parametrize(
    ("selection", "count"),
    [
        ({"keywords": "SUM"}, 1),
        ({"keywords": "sweep and not (nchw or float16)"}, 2),
        ({"keywords": "t/sweep[padding=same,stride=2x3]"}, 1),
        ({"ops": ("add",)}, 1),
        ({"tags": ("slow",), "keywords": "uneven"}, 4),
    ],
)
def test_selection(tmp_path, selection, count):
    path = write_cases(tmp_path / "t.yaml", SWEEP)
    assert len(load_selected([path], selection=Selection(**selection))) == count


@pytest.mark.parametrize("keywords", ["a b", "a and", "(a", "a)", "not"])
def test_a_broken_expression_is_refused(keywords):
    with pytest.raises(UsageError, match="joined by and, or, not"):
        Selection(keywords)


def test_a_run_folder_among_the_cases_is_passed_over(tmp_path):
    write_cases(tmp_path / "t.yaml", SWEEP)
    write_cases(tmp_path / "reports" / "1" / "failures" / "case.yaml", SWEEP)
    header = tmp_path / "reports" / "1" / "run.json"
    header.write_text('{"format_version": 1, "tool_version": "1.0", "cases": 1}')
    assert {case.id.partition("/")[0] for case in load_cases(tmp_path)} == {"t"}
    header.write_text('{"written by": "another program"}')
    assert {case.id.partition("/")[0] for case in load_cases(tmp_path)} == {"t", "reports"}
