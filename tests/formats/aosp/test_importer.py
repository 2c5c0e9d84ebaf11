"""Tests the import of specs in the language of AOSP's test generator. The specs are our own."""

import textwrap

import pytest

from conformance.evaluate.expected import run_reference
from conformance.evaluate.verdict import judge_reference
from conformance.formats.aosp import read_cases
from conformance.formats.errors import FormatError
from conformance.model import Storage

DIFFERENCE = """
a = Input("a", ("TENSOR_FLOAT32", [2, 2]))
b = Parameter("b", ("TENSOR_FLOAT32", [2]), [0.5, -4])
act = Int32Scalar("act", 0)
out = Output("out", ("TENSOR_FLOAT32", [2, 2]))
Model().Operation("SUB", a, b, act).To(out)
example = Example({a: [1, 3, -2, -5], out: [0.5, 7, -2.5, -1]})
"""
ALONE = DIFFERENCE + "example.DisableLifeTimeVariation()\n"


@pytest.fixture
def read(tmp_path):
    def items(*parts):
        (tmp_path / "t.mod.py").write_text("\n".join(map(textwrap.dedent, parts)))
        return list(read_cases(tmp_path / "t.mod.py"))

    return items


@pytest.fixture
def passing(read):
    """Returns a spec's cases by name, after checking that the reference agrees with each."""

    def cases(*parts):
        found = read(*parts)
        for case in found:
            assert not isinstance(case, FormatError), case
            result = judge_reference(run_reference(case, 60, for_target=False)).result
            assert result.verdict == "pass", result.message
        return {case.name: case for case in found}

    return cases


def test_an_example_is_a_case_with_the_variations_that_cts_adds(passing):
    cases = passing(DIFFERENCE)
    found = {
        name: ([each.name for each in case.model.main.operations], len(case.inputs))
        for name, case in cases.items()
    }
    assert found == {
        "t": (["SUB"], 1),
        "t_all_inputs_as_internal": (["ADD", "SUB"], 1),
        "t_all_tensors_as_inputs": (["SUB"], 2),
        "t_all_tensors_as_inputs_all_inputs_as_internal": (["ADD", "ADD", "SUB"], 2),
    }
    assert cases["t"].inputs[0].tolist() == [[1, 3], [-2, -5]]
    assert cases["t"].expected[0].tolist() == [[0.5, 7], [-2.5, -1]]
    assert cases["t"].tolerance == "cts"


def test_groups_of_variations_multiply(passing):
    cases = passing(
        ALONE,
        """
        bytes_ = DataTypeConverter().Identify({
            a: ("TENSOR_QUANT8_ASYMM", 0.5, 100),
            b: ("TENSOR_QUANT8_ASYMM", 0.25, 20),
            out: ("TENSOR_QUANT8_ASYMM", 0.5, 10),
        })
        example.AddVariations("relaxed", "float16", bytes_).AddAllActivations(out, act)
        """,
    )
    assert len(cases) == 16
    assert cases["t_relaxed_none"].model.relaxed
    assert not cases["t_none"].model.relaxed
    assert cases["t_float16_relu"].expected[0].dtype == "float16"
    assert cases["t_relu1"].expected[0].tolist() == [[0.5, 1], [-1, -1]]
    assert cases["t_quant8_none"].inputs[0].tolist() == [[102, 106], [96, 90]]
    assert cases["t_quant8_relu6"].expected[0].tolist() == [[11, 22], [10, 10]]


def test_layout_and_scales_by_channel(passing):
    cases = passing("""
        image = Input("image", "TENSOR_FLOAT32", "{1, 1, 3, 2}")
        weights = Parameter("weights", "TENSOR_FLOAT32", "{2, 1, 1, 2}", [1, 2, -1, 3])
        bias = Parameter("bias", "TENSOR_FLOAT32", "{2}", [1, 1])
        out, layout = Output("out", "TENSOR_FLOAT32", "{1, 1, 3, 2}"), BoolScalar("layout", False)
        Model().Operation("CONV_2D", image, weights, bias, 2, 1, 1, 0, layout).To(out)
        channels = DataTypeConverter().Identify({
            image: ("TENSOR_QUANT8_ASYMM", 0.5, 0),
            weights: ("TENSOR_QUANT8_SYMM_PER_CHANNEL", 0, 0,
                      SymmPerChannelQuantParams(channelDim=0, scales=[0.5, 0.25])),
            bias: ("TENSOR_INT32", 0, 0, SymmPerChannelQuantParams(0, [0.25, 0.125], hide=True)),
            out: ("TENSOR_QUANT8_ASYMM", 1, 0),
        })
        example = Example(({image: [1, 2, 3, 4, 5, 6]}, {out: [6, 6, 12, 10, 18, 14]}))
        example.AddNchw(image, out, layout).AddVariations(channels).DisableLifeTimeVariation()
    """)
    assert cases["t_nchw"].inputs[0].tolist() == [[[[1, 3, 5]], [[2, 4, 6]]]]
    _, weights, bias, *_ = cases["t_nhwc_channelQuant8"].model.main.operands
    assert (weights.value.ravel().tolist(), bias.value.tolist()) == ([2, 4, -4, 12], [4, 8])
    assert (weights.quantization.channel_scales, any(bias.quantization)) == ((0.5, 0.25), False)


def test_an_axis_moves_with_its_data(passing):
    cases = passing("""
        x, y = Input("x", ("TENSOR_FLOAT32", [3, 2])), Output("y", ("TENSOR_FLOAT32", [3, 2]))
        axis = Int32Scalar("axis", -1)
        Model("unit").Operation("L2_NORMALIZATION", x, axis).To(y)
        example = Example({x: [3, 4, 0, 2, -8, 6], y: [0.6, 0.8, 0, 1, -0.8, 0.6]}, name="rows")
        example.AddAllDimsAndAxis(x, y, axis).DisableLifeTimeVariation()
    """)
    assert len(cases) == 6
    assert cases["t_unit_rows_dim2_axis0_neg"].inputs[0].tolist() == [[3, 0, -8], [4, 2, 6]]
    assert cases["t_unit_rows_dim1_axis0"].inputs[0].tolist() == [3, 4]


def test_subgraphs_are_converted_with_their_model(passing):
    cases = passing("""
        ONE = ("TENSOR_FLOAT32", [1])
        def part(name, kind, *rest):
            x, y = Input("x", ONE), Output("y", kind)
            return Model().Operation(name, x, *rest).To(y)
        start, end = Input("start", ONE), Output("end", ONE)
        test, step = part("LESS", ("TENSOR_BOOL8", [1]), [20.0]), part("MUL", ONE, [3.0], 0)
        model = Model().Operation("WHILE", test, step, start).To(end)
        example = Example({start: [1], end: [27]}, {start: [50], end: [50]})
        example.AddVariations("float16").DisableLifeTimeVariation()
    """)
    assert list(cases) == ["t", "t_float16", "t_2", "t_float16_2"]
    inputs = [graph.input_operands[0] for graph in cases["t_float16"].model.graphs]
    assert [str(each.type) for each in inputs] == ["float16"] * 3


def test_failures_ignored_outputs_and_shared_memory(passing):
    wrong, ignoring = passing("""
        Configuration.use_shm_for_weights = True
        x = Input("x", "TENSOR_QUANT8_ASYMM", "{4}, 0.5f, 3")
        low = Output("low", "TENSOR_QUANT8_ASYMM", "{2}, 0.5f, 3")
        high = IgnoredOutput("high", "TENSOR_QUANT8_ASYMM", "{2}, 0.5f, 3")
        for axis in (5, 0):
            Model().Operation("SPLIT", x, axis, 2).To(low, high)
            example = Example({x: [1, 2, 3, 4], low: [1, 2]}).DisableLifeTimeVariation()
            if axis:
                example.ExpectFailure()
    """).values()
    assert (wrong.expect_error, ignoring.expect_error, ignoring.ignored) == (True, False, {1})
    source, axis, *_ = ignoring.model.main.operands
    assert (source.quantization[:2], axis.storage) == ((0.5, 3), Storage.SHARED)


def test_a_wrong_answer_is_kept(read):
    (case,) = read(ALONE.replace("7", "8"))
    assert judge_reference(run_reference(case, 60, for_target=False)).result.verdict == "mismatch"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"SUB"', '"SUBB"', 6, "unknown operation SUBB"),
        ("[1, 3, -2, -5]", "[1, 3]", 7, "a has shape [2, 2], which doesn't take 2 values"),
        ("a: [1, 3, -2, -5], ", "", 7, "no value for a"),
        ("-4]", '"four"]', 3, "b must hold numbers"),
        ('"TENSOR_FLOAT32", [2])', '"TENSOR_FLOAT64", [2])', 3, "no type TENSOR_FLOAT64"),
    ],
)
def test_a_wrong_example_is_told_once_with_its_line(read, old, new, line, words):
    (error,) = read(DIFFERENCE.replace(old, new))
    assert (error.line, words in str(error)) == (line, True), error


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (DIFFERENCE[:-20], 7, "not valid Python"),
        (DIFFERENCE.partition("example")[0], None, "is it cut off?"),
        ("\nModel().Operation(missing)", 2, "NameError"),
        ("raise SystemExit", 1, "SystemExit"),
        ("import os; os._exit(0)", None, "ended before the spec did"),
    ],
    ids=["syntax", "no example", "name", "exit", "death"],
)
def test_a_broken_spec_is_refused(read, text, line, words):
    with pytest.raises(FormatError) as caught:
        read(text)
    assert (caught.value.line, words in str(caught.value)) == (line, True), caught.value


def test_a_spec_runs_in_a_child_with_a_time_limit(read, monkeypatch, capfd):
    assert read(ALONE, "print('noise')")
    assert capfd.readouterr() == ("", "")
    monkeypatch.setenv("CONFORMANCE_MAX_SPEC_SECONDS", "1")
    with pytest.raises(FormatError, match="CONFORMANCE_MAX_SPEC_SECONDS") as caught:
        read("import time\ntime.sleep(100)")
    assert caught.value.line == 2
