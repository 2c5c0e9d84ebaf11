import pytest

from conformance import CaseError, load_cases
from tests.support import conformance, write_cases

TWO = "inputs: {a: {data: [1]}, b: {data: [2]}}"


def test_every_mistake_is_reported_with_its_position(mistakes):
    assert mistakes("""
        - name: first
          op: MAXPOOL_2D
          inputs:
            x: {shap: [2], type: flaot32}
        - name: second
          op: MAX_POOL_2D
          inputs:
            x: {shape: [1, 2, 2, 1], data: [1, 2, 3]}
          params: {filter: [2, 2], strides: 1}
    """) == [
        "3:7: first: unknown op MAXPOOL_2D; did you mean MAX_POOL_2D?",
        "5:9: first: unknown key shap; did you mean shape?",
        "5:26: first: unknown type flaot32; did you mean float32?",
        "9:36: second: shape [1, 2, 2, 1] takes 4 values, not 3",
        "10:20: second: filter must be one number or {height, width}, not [2, 2]",
        "10:28: second: unknown MAX_POOL_2D parameter strides; did you mean stride?",
    ]


def test_an_unknown_op_does_not_hide_a_mistake_in_the_data(mistakes):
    assert len(mistakes("- {name: a, op: ABSS, inputs: {x: {shape: [2], data: [1]}}}")) == 2


def test_mistakes_of_all_files_come_together(tmp_path):
    for name in "ab":
        write_cases(tmp_path / f"{name}.yaml", "- {op: ADD}")
    with pytest.raises(CaseError) as error:
        load_cases(tmp_path)
    assert str(error.value).splitlines() == [
        f"{tmp_path / name}:2:3: the key name is missing" for name in ("a.yaml", "b.yaml")
    ]


def test_a_broken_rule_points_at_its_parameter(mistakes):
    assert mistakes("""
        - name: a
          op: MAX_POOL_2D
          inputs: {x: {shape: [1, 2, 2, 1]}}
          params: {filter: 1, stride: 0}
    """) == ["5:31: a: MAX_POOL_2D: stride width must be positive, not 0"]


def test_a_mistake_in_a_matrix_value_is_reported_once_and_there(mistakes):
    assert mistakes("""
        - name: a
          matrix:
            data: [[1], [1, two]]
            op: [ADD, SUB]
          op: $op
          inputs: {x: {data: $data}, y: {data: [1]}}
    """) == ["4:21: a[data=1xtwo,op=ADD]: expected a number, not 'two'"]


def graph(*operations, rest=""):
    return f"inputs: {{a: {{data: [1]}}}}, operations: [{', '.join(operations)}], {rest}"


def add(inputs, output):
    return f"{{op: ADD, inputs: [{inputs}], outputs: [{output}]}}"


def only_input(keys):
    return f"op: ADD, inputs: {{a: {{{keys}}}, b: {{data: [1]}}}}"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (TWO, "give `op` for one operation, or a list of `operations`"),
        (f"op: ADD, {TWO}, operations: []", "give either `op` or `operations`"),
        ("op: ADD, inputs: {a: {data: [1]}}", "ADD needs b"),
        (f"op: ADD, {TWO}, constants: {{c: {{data: [1]}}}}", "ADD takes 2 tensors (a, b), not 3"),
        ("op: MAX_POOL_2D, inputs: {a: {shape: [1, 1, 1, 1]}}", "MAX_POOL_2D needs filter"),
        (f"op: ADD, {TWO}, constants: {{a: {{data: [1]}}}}", "a is already declared under inputs"),
        (f"op: ADD, {TWO}, expect: [1, 2]", "shape [1] takes 1 value, not 2"),
        (f"op: ADD, {TWO}, outputs: {{c: {{data: [3]}}}}", "an output has `expect`"),
        (f"op: ADD, {TWO}, outputs: {{c: {{shape: [2]}}}}", "must have shape [1], not [2]"),
        (f"op: ADD, {TWO}, expect: ", "this key has no values"),
        (f"op: ADD, {TWO}, relaxed: yes", "relaxed must be true or false, not 'yes'"),
        (f"op: ADD, {TWO}, tolerance: {{atol: -1}}", "{atol, rtol} of at least 0"),
        (f"op: ADD, {TWO}, variations: [flaot16]", "did you mean float16?"),
        (f"op: ADD, {TWO}, variations: [nchw]", "the variation nchw can't apply"),
        (f"op: $opp, {TWO}, matrix: {{op: [ADD]}}", "did you mean $op?"),
        (f"op: ADD, {TWO}, matrix: {{n: []}}", "must be a list of one or more values"),
        (f"op: ADD, {TWO}, matrix: {{n: [1, 1]}}", "have the same label"),
        (only_input(""), "a needs `data`, or a full `shape`"),
        (only_input("shape: [2], data: 3"), "`{fill: VALUE}` repeats one"),
        (only_input("shape: [-1]"), "a shape is a list of sizes"),
        (only_input("data: [[1, 2], [3]]"), "nested lists must all have the same length"),
        (only_input("shape: [2, 1], data: [[1, 2]]"), "nested as [1, 2], but the shape is [2, 1]"),
        (only_input("data: [true]"), "expected a number, not true"),
        (only_input("type: int32, data: [1.5]"), "1.5 doesn't fit int32"),
        (only_input("type: float16, data: [70000]"), "holds numbers up to 65504"),
        (only_input("type: quant8_asymm, scale: 1, data: [256]"), "stored integers from 0 to 255"),
        (only_input("shape: [2], data: {range: [3, 1]}"), "holds no value"),
        (only_input("shape: [2], data: {file: none.npy}"), "can't read none.npy"),
        (only_input("shape: [2], data: {file: t.yaml}"), "t.yaml isn't a .npy file"),
        (only_input("shape: [0], data: []"), "NNAPI takes no empty input"),
        (only_input("shape: [100000, 100000]"), "set CONFORMANCE_MAX_CASE_BYTES"),
        (
            "op: ADD, inputs: {a: {shape: [100000, 1]}, b: {shape: [100000]}}",
            "set CONFORMANCE_MAX_CASE_BYTES",
        ),
        (
            "op: ADD, inputs: {a: &q {type: quant8_asymm, scale: 1, data: [1]}, b: *q}",
            "its scale can't be inferred",
        ),
        (
            "op: ABS, expect_error: true, constants: {c: {shape: [1, 2], data: [[1], [2]]}}",
            "nested as [2, 1]",
        ),
        (graph(add("a, c", "b"), add("a, b", "c")), "come from a cycle"),
        (graph(add("a, aa", "b")), "unknown tensor aa; did you mean a?"),
        (graph(add("a, a", "b"), add("a, a", "b")), "b is written twice"),
        (graph(add("a, a", "a"), rest="outputs: [b]"), "so ADD can't write it"),
        (graph(add("a, a", "b"), rest="outputs: [c]"), "c is never written"),
        (graph(add("a, c", "b"), add("a, b", "c"), rest="outputs: [c]"), "come from a cycle"),
        (
            graph(
                add("a, a", "b"),
                rest="subgraphs: {s: {operations: [{op: WHILE, inputs: [s], outputs: [x]}]}}",
            ),
            "subgraph s runs itself",
        ),
    ],
    ids=lambda value: value[-40:],
)
def test_message(mistakes, keys, message):
    (found,) = mistakes(f"- {{name: x, {keys}}}")
    assert message in found


def test_two_cases_may_not_share_an_id(mistakes):
    (found,) = mistakes(f"- {{name: x, op: ADD, {TWO}}}\n- {{name: x, op: SUB, {TWO}}}")
    assert found.startswith("3:3: t/x: the case at ")


def test_a_huge_matrix_is_refused_before_it_is_expanded(mistakes):
    lists = ", ".join(f"{name}: {list(range(100))}" for name in "abcde")
    (found,) = mistakes(f"- {{name: x, op: ADD, {TWO}, matrix: {{{lists}}}}}")
    assert "(10,000,000,000 cases) is past the limit of 100,000 cases" in found


def nested_subgraphs(depth):
    """The main graph names the innermost first, so building it never recurses far."""
    inputs = "inputs: {c: {type: bool, shape: [1]}}"
    graphs = [f"g0: {{op: LOGICAL_NOT, {inputs}}}"]
    calls = [f"{{op: IF, inputs: [c, g{n}, g{n}, c], outputs: [y{n}]}}" for n in range(depth)]
    graphs += [f"g{n + 1}: {{{inputs}, operations: [{calls[n]}]}}" for n in range(depth - 1)]
    subgraphs, operations = ", ".join(graphs), ", ".join(calls)
    return f"- {{name: x, {inputs}, subgraphs: {{{subgraphs}}}, operations: [{operations}]}}"


@pytest.mark.slow
def test_the_nesting_of_subgraphs_has_a_limit_that_can_be_raised(mistakes, tmp_path):
    assert "CONFORMANCE_MAX_NESTING" in mistakes(nested_subgraphs(150))[0]
    raised = {"CONFORMANCE_MAX_NESTING": "150"}
    assert conformance("run", "t.yaml", cwd=tmp_path, env=raised).code == 0
