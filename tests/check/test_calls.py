"""Tests the layers that each call runs, against LiteRT and ONNX's evaluator on the whole model."""

import numpy as np
import onnx
import pytest
from ai_edge_litert.interpreter import Interpreter
from onnx import helper

from conformance.errors import UsageError
from conformance.formats.network import LoopBudget
from conformance.model import LITERT_ONLY
from tests.check import models
from tests.check.models import ROW, opened
from tests.formats.onnx.models import evaluated, model_of, node, saved
from tests.formats.tflite.models import ModelBuilder
from tests.support import shared

X = np.float32([[0.5, -1, 2, -0.25]])
RELU, TANH = 1, 4
BOTH = pytest.mark.parametrize("level", [8, LITERT_ONLY])


def networks(model, level=8):
    return [model.network(call, level) for call in model.calls]


def replayed(network, **changed):
    """Computes the outputs layer by layer, from nothing but what no layer writes."""
    written = {name for layer in network.layers for name in layer.writes}
    values = {name: it for name, it in network.values.items() if name not in written} | changed
    for layer in network.layers:
        values |= network.on_host(layer, values)
    return [values[name] for name in network.outputs]


def assert_close(ours, theirs):
    for mine, other in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(np.ravel(mine), np.ravel(other), rtol=1e-5, atol=1e-6)


def assert_as_litert(path, level, *inputs):
    """Makes the model's calls in order on one interpreter, and returns their networks."""
    model, interpreter = opened(path, *inputs), Interpreter(str(path))
    interpreter.allocate_tensors()
    found = [model.network(call, level) for call in model.calls if call.is_replayable]
    for network in found:
        for details, value in zip(interpreter.get_input_details(), network.arguments, strict=True):
            interpreter.set_tensor(details["index"], value)
        interpreter.invoke()
        theirs = [interpreter.get_tensor(it["index"]) for it in interpreter.get_output_details()]
        assert_close(network.results, theirs)
        assert_close(replayed(network), theirs)
    return found


def test_every_signature_is_called_unless_some_are_named(tmp_path):
    path = models.with_signatures(tmp_path, encode=models.unary("ABS"), decode=models.unary("EXP"))
    both, one = opened(path), opened(path, signatures=["decode"])
    assert list(map(str, both.calls)) == ["encode", "decode"]
    assert [each.layers[0].kind for each in networks(both) + networks(one)] == ["ABS", "EXP", "EXP"]
    assert networks(one)[0].output_names == ["out"]
    with pytest.raises(UsageError, match="no signature called Decode; use encode or decode"):
        opened(path, signatures=["Decode"])


def test_a_subgraph_that_nothing_runs_counts_as_a_signature_if_there_is_none(tmp_path):
    model = opened(models.unary("ABS").save(tmp_path, models.unary("EXP").subgraph()))
    assert [each.layers[0].kind for each in networks(model)] == ["ABS", "EXP"]


@BOTH
def test_a_random_condition_takes_each_branch_once(tmp_path, level):
    otherwise, then = assert_as_litert(models.branching(tmp_path), level)
    assert [(it.number, it.kind) for it in then.layers if it.graph] == [
        ("0.then.0", "EXP"),
        ("1", "NEG"),
    ]
    assert [it.number for it in otherwise.layers] == ["0", "0.else.0", "1"]


@BOTH
def test_each_turn_of_a_loop_is_made_of_layers(tmp_path, level):
    (network,) = assert_as_litert(models.looping(tmp_path, 3), level)
    squashes = [it for it in network.layers if it.kind == "TANH" and it.graph]
    assert [it.name for it in squashes] == [f"squash #0.body.1, turn {turn}" for turn in (1, 2, 3)]
    assert_close(replayed(network, x=X), [np.tanh(np.tanh(np.tanh(X)))])


def test_a_loop_that_never_turns_gives_its_input(tmp_path):
    (network,) = assert_as_litert(models.looping(tmp_path, 0), 8)
    assert network.outputs == ["x"]


@pytest.mark.slow
def test_the_host_finishes_a_long_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(LoopBudget, "LAYERS", 10)
    (network,) = assert_as_litert(models.looping(tmp_path, 50), 8)
    assert len(network.layers) < 20


@BOTH
def test_variables_go_on_through_a_folder_of_samples_in_their_order(tmp_path, level):
    samples = models.saved_samples(tmp_path / "frames", 3)
    found = assert_as_litert(models.running_sum(tmp_path), level, tmp_path / "frames")
    assert_close([each.results[0] for each in found], samples.cumsum(0))


def test_a_later_call_can_be_asked_for_first(tmp_path):
    samples = models.saved_samples(tmp_path / "frames", 6)
    model = opened(models.running_sum(tmp_path), tmp_path / "frames")
    for number in (5, 1):
        assert_close(model.network(model.calls[number], 8).results, [samples[: number + 1].sum(0)])


def test_a_stream_also_gets_a_call_with_its_buffers_full(tmp_path):
    model = opened(models.running_sum(tmp_path))
    assert [call.is_replayable for call in model.calls] == [True, True, False]
    first, second, third = networks(model)
    assert (third.results[0] != third.arguments[0] + second.results[0]).all()
    assert (third.results[0] != third.arguments[0]).all()
    assert_close(first.results, first.arguments)


@BOTH
def test_a_loop_may_change_a_variable(tmp_path, level):
    assert len(assert_as_litert(models.looping(tmp_path, 2, has_variable=True), level)) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("level", "activation"), [(8, RELU), (LITERT_ONLY, RELU), (8, TANH)])
def test_a_recurrent_node_keeps_its_state(tmp_path, level, activation):
    _, second = assert_as_litert(models.recurrent(tmp_path, activation), level)
    assert bool(second.layers[0].graph) == (activation == RELU)  # Only LiteRT has the other.


def with_state(folder, state, updated, size=4):
    nodes = [node("Add", f"x {state}", updated), node("Neg", updated, "y")]
    inputs = {"x": X, state: np.zeros((1, size), np.float32)}
    model = model_of(nodes, inputs, outputs=f"y {updated}")
    model.graph.output[1].type.CopyFrom(model.graph.input[1].type)
    return saved(model, folder)


@pytest.mark.parametrize(
    ("state", "updated", "options"),
    [
        ("state", "stateN", []),
        ("h0", "hn", []),
        ("past_key_values.0.key", "present.0.key", []),
        ("a", "b", ["b=a"]),
    ],
)
def test_an_output_is_passed_to_the_next_call(tmp_path, state, updated, options):
    samples = models.saved_samples(tmp_path / "frames", 3)
    model = opened(with_state(tmp_path, state, updated), tmp_path / "frames", states=options)
    assert_close([each.results[1] for each in networks(model)], samples.cumsum(0))
    assert f"{updated} to {state}" in model.describe_inputs()[-1]


def test_a_state_is_also_found_as_the_only_pair_of_its_shape(tmp_path):
    m = ModelBuilder()
    x, memory = m.input(ROW), m.input((2, 4), name="input_3")
    outputs = [models.apply(m, "ABS", x), models.apply(m, "ADD", memory, x, shape=(2, 4))]
    first, second = networks(opened(m.save(tmp_path, outputs=outputs)))
    assert not first.arguments[1].any()
    assert (second.arguments[1] == first.results[1]).all()
    assert (second.arguments[0] != first.results[0]).all()


def test_no_state_is_guessed_where_the_user_says_or_nothing_shows_one(tmp_path):
    assert len(opened(with_state(tmp_path, "state", "stateN"), states=["none"]).calls) == 1
    assert len(opened(with_state(tmp_path, "a", "b")).calls) == 1
    with pytest.raises(UsageError, match="outputs are y, b, and its inputs are x, a"):
        opened(with_state(tmp_path, "a", "b"), states=["a=b"])
    with pytest.raises(UsageError, match=r"b is float32 \[1, 1\], but x is float32 \[1, 4\]"):
        opened(with_state(tmp_path, "a", "b", size=1), states=["b=x"])


def body(nodes, inputs, outputs):
    ends = ([onnx.ValueInfoProto(name=name) for name in it.split()] for it in (inputs, outputs))
    return helper.make_graph(nodes, "body", *ends)


def assert_as_evaluated(folder, nodes, constants=None, outputs="y"):
    model = model_of(nodes, {"x": X}, constants, outputs)
    (network,) = networks(opened(saved(model, folder)))
    assert_close(network.results, evaluated(model, {"x": network.arguments[0]}))
    assert_close(replayed(network, x=X), evaluated(model, {"x": X}))
    return network


def test_an_onnx_branch_reads_outer_tensors_and_may_reuse_names(tmp_path):
    def branch(source, result):
        inner = body([node("Exp", source, "t"), node("Mul", "t x", "r")], "", "r")
        return node("If", "yes", result, then_branch=inner, else_branch=body([], "", source))

    nodes = [node("ReduceMax", "x", "top"), node("Greater", "top low", "yes")]
    network = assert_as_evaluated(
        tmp_path, [*nodes, branch("x", "a"), branch("a", "y")], {"low": np.float32(-9)}
    )
    numbers = [layer.number for layer in network.layers if layer.graph]
    assert numbers == ["0", "1", "2.then.0", "2.then.1", "3.then.0", "3.then.1"]


@pytest.mark.parametrize("budget", [500, 1])
def test_an_onnx_loop_ends_on_its_condition_and_joins_its_turns(tmp_path, monkeypatch, budget):
    monkeypatch.setattr(LoopBudget, "LAYERS", budget)
    steps = [node("Less", "i three", "again"), node("Add", "v x", "w"), node("Sin", "w", "row")]
    loop = node("Loop", "most yes x", "y rows", body=body(steps, "i c v", "again w row"))
    constants = {"most": np.int64(9), "yes": np.True_, "three": np.int64(3)}
    network = assert_as_evaluated(tmp_path, [loop], constants, "y rows")
    assert network.results[1].shape == (4, *ROW)
    assert sum(layer.kind == "Sin" for layer in network.layers) == (4 if budget > 1 else 2)


def test_a_scan_follows_its_axes_and_directions(tmp_path):
    steps = body([node("Add", "s e", "t"), node("Neg", "t", "o")], "s e", "t o")
    ways = {"scan_input_axes": [1], "scan_input_directions": [1], "scan_output_axes": [1]}
    scan = node("Scan", "zero x", "y all", body=steps, num_scan_inputs=1, **ways)
    model = model_of([scan], {"x": X}, {"zero": np.zeros(1, "f4")}, "y all")
    (network,) = networks(opened(saved(model, tmp_path)))
    assert_close(replayed(network, x=X), [X.sum(), -X[:, ::-1].cumsum(1)])


def test_an_endless_loop_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CONFORMANCE_MAX_LOOP_ITERATIONS", "5")
    steps = body([node("Neg", "v", "w")], "i c v", "c w")
    endless = saved(model_of([node("Loop", "- - x", body=steps)], {"x": X}), tmp_path)
    for path in (endless, models.looping(tmp_path, 99)):
        with pytest.raises(UsageError, match="CONFORMANCE_MAX_LOOP_ITERATIONS"):
            networks(opened(path))


def test_what_is_folded_or_fused_is_no_layer(tmp_path):
    nodes = [
        node("QuantizeLinear", "x scale zero", "q"),
        node("DequantizeLinear", "q scale zero", "a"),
        node("DequantizeLinear", "w scale zero", "b"),
        node("Add", "a b", "sum"),
        node("QuantizeLinear", "sum scale zero", "y"),
        node("Shape", "x", "size"),
    ]
    constants = {"scale": np.float32(0.1), "zero": np.uint8(99), "w": np.ones(ROW, np.uint8)}
    (network,) = networks(opened(saved(model_of(nodes, {"x": X}, constants, "y size"), tmp_path)))
    assert [layer.kind for layer in network.layers] == ["QuantizeLinear", "Add"]
    assert network.values["size"].tolist() == [1, 4]


@pytest.mark.slow
def test_silero_s_own_layers_are_checked_at_a_size_that_it_takes():
    model = opened(shared("data/models/apps/silero_vad.onnx"))
    first, second = networks(model)
    assert sum(each.kind == "Conv" and ".then." in each.number for each in first.layers) == 6
    assert [layer.kind for layer in first.layers if not layer.graph] == ["If"]
    assert (second.arguments[1] == first.results[1]).all()


def test_a_random_node_draws_the_same_numbers_in_every_run(tmp_path):
    nodes = [node("RandomNormalLike", "x", name) for name in "ab"] + [node("Sub", "a b")]
    path = saved(model_of(nodes, {"x": X}), tmp_path)
    (first,), (second,) = networks(opened(path)), networks(opened(path))
    assert first.results[0].all()
    assert_close(replayed(second, x=X), first.results)
