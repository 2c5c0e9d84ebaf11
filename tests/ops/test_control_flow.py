import numpy as np
import pytest

from conformance import CaseError, limits
from conformance.ops import InvalidModelError
from conformance.reference import Executor
from tests.ops.support import load

PAIR = {"shape": [2]}
VECTOR = {"shape": [0]}
ANY_RANK = {"shape": "unknown"}
COUNT = {"type": "int32", "shape": [1]}
FLAG = {"type": "bool", "shape": [1]}
COUNTERS = {"zero": COUNT | {"data": [0]}, "one": COUNT | {"data": [1]}}


def step(op, inputs, outputs, **params):
    """Names are separated by spaces."""
    return {"op": op, "inputs": inputs.split(), "outputs": outputs.split(), "params": params}


def graph(inputs, *operations, **keys):
    return {"inputs": inputs, "operations": operations, **keys}


def run(case):
    (loaded,) = load(**case)
    return Executor().execute(loaded.model, loaded.inputs)


def refusal(case):
    with pytest.raises((CaseError, InvalidModelError)) as refused:
        run(case)
    error = refused.value
    return error.mistakes[0].message if isinstance(error, CaseError) else str(error)


def double(x=PAIR):
    return graph({"x": x}, step("ADD", "x x", "y"))


def repeat(x=PAIR):
    return graph({"x": x}, step("CONCATENATION", "x x", "y"))


def branch(yes, no, *, condition=True, x=PAIR, results="result", **keys):
    """An IF over x, which is [1, 2] unless it says otherwise."""
    inputs = {"condition": FLAG | {"data": [condition]}, "x": {"data": [1, 2]} | x}
    operation = step("IF", "condition yes no x", results)
    return graph(inputs, operation, subgraphs={"yes": yes, "no": no}, **keys)


def below_n(x):
    return graph({"x": x, "i": COUNT, "n": COUNT}, step("LESS", "i n", "go_on"))


def counting(x, *operations, **inputs):
    """A body that makes next_x with these operations, and counts its turns in i."""
    return graph(
        {"x": x, "i": COUNT, "n": COUNT, **inputs},
        *operations,
        step("ADD", "i one", "next_i"),
        constants=COUNTERS,
        outputs={"next_x": x, "next_i": {}},
    )


def loop(turns, x, *operations, results="result", **subgraphs):
    """A WHILE that starts from [1, 2]. Its subgraphs declare that tensor as `x` says."""
    return graph(
        {"x": {"data": [1, 2]}, "n": COUNT | {"data": [turns]}},
        step("WHILE", "condition body x zero n", results),
        constants=COUNTERS,
        subgraphs={"condition": below_n(x), "body": counting(x, *operations), **subgraphs},
    )


DOUBLE = step("ADD", "x x", "next_x")
REPEAT = step("CONCATENATION", "x x", "next_x")


@pytest.mark.parametrize(("condition", "expected"), [(True, [2, 4]), (False, [1, 2, 1, 2])])
@pytest.mark.parametrize("x", [PAIR, VECTOR, ANY_RANK])
def test_branches_may_differ_in_a_dimension(x, condition, expected):
    assert run(branch(double(x), repeat(x), condition=condition))[0].tolist() == expected


@pytest.mark.parametrize(("condition", "expected"), [(True, [2, 4]), (False, [[1], [2]])])
def test_branches_may_differ_in_rank(condition, expected):
    column = graph({"x": PAIR}, step("EXPAND_DIMS", "x", "y", axis=1))
    assert run(branch(double(), column, condition=condition))[0].tolist() == expected


@pytest.mark.parametrize(("condition", "shape"), [(True, (0,)), (False, (2,))])
def test_a_branch_may_give_an_empty_tensor(condition, shape):
    nothing = graph({"x": PAIR}, step("SLICE", "x", "y", begin=[0], size=[0]))
    assert run(branch(nothing, double(), condition=condition))[0].shape == shape


def test_only_the_chosen_branch_runs():
    index = {"index": COUNT | {"data": [9]}}
    past_the_end = graph({"x": PAIR}, step("GATHER", "x index", "y"), constants=index)
    assert run(branch(double(), past_the_end))[0].tolist() == [2, 4]
    message = "GATHER: indices (index) must be from 0 to 1, not 9"
    assert refusal(branch(double(), past_the_end, condition=False)) == message


@pytest.mark.parametrize("turns", [0, 1, 4])
def test_a_loop_gives_the_first_of_its_state(turns):
    x, i = run(loop(turns, PAIR, DOUBLE, results="result turns"))
    assert (x.tolist(), i.tolist()) == ([2**turns, 2 * 2**turns], [turns])


@pytest.mark.parametrize("turns", [0, 3])
@pytest.mark.parametrize("x", [VECTOR, ANY_RANK])
def test_a_loop_may_change_a_dimension(x, turns):
    assert run(loop(turns, x, REPEAT))[0].tolist() == [1, 2] * 2**turns


def test_a_loop_may_change_the_rank():
    (result,) = run(loop(3, ANY_RANK, step("EXPAND_DIMS", "x", "next_x", axis=0)))
    assert result.tolist() == [[[[1, 2]]]]


def test_a_loop_may_empty_its_state():
    drop_first = step("SLICE", "x", "next_x", begin=[1], size=[-1])
    assert run(loop(2, VECTOR, drop_first))[0].shape == (0,)


def test_a_later_operation_is_checked_against_the_real_shape():
    case = loop(1, VECTOR, REPEAT)
    case["operations"] += (step("ADD", "result x", "total"),)
    assert refusal(case) == "ADD: b (x) must broadcast with [4], not [2]"


def test_a_grown_result_must_have_its_declared_shape():
    case = loop(2, VECTOR, REPEAT) | {"outputs": {"result": {"shape": [4]}}}
    assert refusal(case) == "WHILE: outputs (result) must have shape [8], not [4]"


def test_a_grown_state_must_fit_the_condition():
    case = loop(2, VECTOR, REPEAT, condition=below_n(PAIR))
    assert "must be given data of shape [2], not [4]" in refusal(case)


def nested_loops(turns):
    inner = step("WHILE", "condition inner x zero n", "next_x")
    return loop(turns, PAIR, inner, inner=counting(PAIR, DOUBLE))


def test_a_loop_in_a_loop():
    assert run(nested_loops(3))[0].tolist() == [2**9, 2**10]


def test_a_branch_in_a_loop():
    choose = step("LESS", "i one", "is_first"), step("IF", "is_first yes no x", "next_x")
    (result,) = run(loop(3, VECTOR, *choose, yes=repeat(VECTOR), no=double(VECTOR)))
    assert result.tolist() == [4, 8, 4, 8]


@pytest.mark.parametrize(("condition", "expected"), [(True, [8, 16]), (False, [2, 4])])
def test_a_loop_in_a_branch(condition, expected):
    constants = COUNTERS | {"n": COUNT | {"data": [3]}}
    looping = graph({"x": PAIR}, step("WHILE", "more body x zero n", "y"), constants=constants)
    case = branch(looping, double(), condition=condition)
    case["subgraphs"] |= {"more": below_n(PAIR), "body": counting(PAIR, DOUBLE)}
    assert run(case)[0].tolist() == expected


@pytest.mark.parametrize("section", ["inputs", "constants"])
def test_an_omitted_operand_passes_through_a_branch_and_a_loop(section):
    matrix, perm = {"shape": [0, 0]}, {"type": "int32", "shape": [2]}
    condition, arguments = below_n(matrix), {"x": matrix, "perm": perm}
    condition["inputs"]["perm"] = perm
    choose = step("LESS", "i n", "always"), step("IF", "always turn turn x perm", "next_x")
    case = graph(
        {"x": {"data": [[1, 2]]}, "n": COUNT | {"data": [3]}},
        step("WHILE", "condition body x zero n perm", "result"),
        constants=dict(COUNTERS),
        subgraphs={
            "condition": condition,
            "body": counting(matrix, *choose, perm=perm),
            "turn": graph(arguments, step("TRANSPOSE", "x perm", "y")),
        },
    )
    case[section]["perm"] = perm | {"omitted": True}
    assert run(case)[0].tolist() == [[1], [2]]


def test_a_subgraph_decides_what_may_be_omitted():
    case = branch(double(), double())
    case["inputs"]["x"] = PAIR | {"omitted": True}
    assert refusal(case) == "ADD: a (x) must have a value, not be omitted"


def test_the_start_of_a_result_may_not_be_omitted():
    case = loop(0, PAIR, DOUBLE)
    case["inputs"]["x"] = PAIR | {"omitted": True}
    assert refusal(case) == "WHILE: inputs must start each output, not omit one"


def quantized_move(scale):
    x = PAIR | {"type": "quant8_asymm", "scale": scale}
    return graph({"x": x}, step("SQUEEZE", "x", "y"))


def with_input(case, **inputs):
    return case | {"inputs": case["inputs"] | inputs}


TWO_RESULTS = graph({"x": PAIR}, step("ADD", "x x", "y"), step("MUL", "x x", "z"))
LOOP_INPUTS = {"x": PAIR, "i": COUNT, "n": COUNT}
BROKEN = {
    "IF: condition must be of type bool, not int32": with_input(
        branch(double(), double()), condition=COUNT
    ),
    "IF: condition must give one bool of shape [1], not bool [2]": with_input(
        branch(double(), double()), condition=FLAG | PAIR
    ),
    "IF: condition must give one bool of shape [1], not bool [0]": with_input(
        branch(double(), double()), condition=FLAG | VECTOR | {"data": [True]}
    ),
    "IF: else_graph (no) must have 1 input, not 2": branch(
        double(), graph({"x": PAIR, "w": PAIR}, step("ADD", "x w", "y"))
    ),
    "IF: else_graph (no) must have 1 output, not 2": branch(double(), TWO_RESULTS),
    "IF: outputs must be at most the 1 that the subgraph has, not 2": branch(
        double(), double(), results="a b"
    ),
    "IF: then_graph (yes) must have its input x as float32 [2], like x, not float32 [3]": branch(
        double({"shape": [3]}), double()
    ),
    "IF: else_graph (no) must have its input x as float32 [2], like x, not int32 [2]": branch(
        double(), double(PAIR | {"type": "int32"})
    ),
    "IF: else_graph (no) must have its output y as float32 [2], like result, not float32 [4]": (
        branch(double(), repeat(), outputs={"result": PAIR})
    ),
    "IF: else_graph (no) must have its input x as quant8_asymm [2] with scale 1 and zero point 0, "
    "like x, not quant8_asymm [2] with scale 2 and zero point 0": branch(
        quantized_move(1), quantized_move(2), x={"type": "quant8_asymm", "scale": 1}
    ),
    "WHILE: condition must have 3 inputs, not 1": loop(
        1, PAIR, DOUBLE, condition=graph({"x": PAIR}, step("LESS", "x x", "go_on"))
    ),
    "WHILE: condition must have 1 output, not 2": loop(
        1,
        PAIR,
        DOUBLE,
        condition=graph(LOOP_INPUTS, step("LESS", "i n", "a"), step("LESS", "i n", "b")),
    ),
    "WHILE: condition must give one bool of shape [1], not bool [2]": loop(
        1, PAIR, DOUBLE, condition=graph(LOOP_INPUTS, step("LESS", "x x", "go_on"))
    ),
    "WHILE: body must have 3 inputs, not 1": loop(1, PAIR, body=double()),
    "WHILE: body must have from 1 to 3 outputs, not 4": loop(
        1, PAIR, body=graph(LOOP_INPUTS, *(step("ADD", "x x", name) for name in "abcd"))
    ),
    "WHILE: body must have its output next_x as float32 [2], like x, not float32 [4]": loop(
        1, PAIR, body=graph(LOOP_INPUTS, REPEAT)
    ),
    "WHILE: body must have its output next_x as float32 [3], like result, not float32 [2]": (
        loop(1, PAIR, DOUBLE) | {"outputs": {"result": {"shape": [3]}}}
    ),
}


@pytest.mark.parametrize("message", BROKEN)
def test_signatures_must_agree(message):
    assert refusal(BROKEN[message]) == message


def test_an_endless_loop_is_refused(monkeypatch):
    monkeypatch.setenv(limits.LOOP_ITERATIONS.variable, "20")
    assert np.all(run(loop(20, PAIR, DOUBLE))[0] == [2**20, 2**21])
    never_counts = graph(LOOP_INPUTS, DOUBLE)
    with pytest.raises(
        InvalidModelError, match=f"20 iterations; set {limits.LOOP_ITERATIONS.variable}"
    ):
        run(loop(1, PAIR, body=never_counts))


def test_a_loop_that_changes_nothing_is_refused_at_once():
    with pytest.raises(InvalidModelError, match="must change an input, or the loop is endless"):
        run(loop(1, PAIR, body=graph(LOOP_INPUTS, step("MAXIMUM", "x x", "next_x"))))


def test_nested_loops_share_one_limit(monkeypatch):
    monkeypatch.setenv(limits.LOOP_ITERATIONS.variable, "20")
    with pytest.raises(InvalidModelError, match="WHILE seems endless"):
        run(nested_loops(5))


def test_a_loop_that_outgrows_the_byte_limit_is_refused(monkeypatch):
    monkeypatch.setenv(limits.CASE_BYTES.variable, "4000")
    assert run(loop(100, PAIR, step("MAXIMUM", "x x", "next_x")))[0].tolist() == [1, 2]
    with pytest.raises(limits.LimitError, match=r"at CONCATENATION .* limit of 4,000 bytes"):
        run(loop(20, VECTOR, REPEAT))


def test_feature_level():
    for case in (branch(double(), double()), loop(1, PAIR, DOUBLE)):
        assert load(**case)[0].feature_level == 4
