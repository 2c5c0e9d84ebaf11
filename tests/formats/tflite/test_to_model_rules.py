"""The graph of each node must give what LiteRT gives for that node."""

import numpy as np
import pytest

from conformance.formats.network import join_graphs
from conformance.formats.tflite import model_bytes, read_cases, read_network
from conformance.reference import Executor
from tests.formats.tflite.models import ModelBuilder, assert_same_file, on_litert

INT8 = ("int8", 0.05, -3)
STEP = {"strideW": 1, "strideH": 1}


def unary(kind, type_=(), result=None, shape=(2, 3, 4), options="", **fields):
    def build(m):
        x = m.input(shape, *type_)
        m.node(kind, [x], [m.tensor(shape, *(result or type_))], options, **fields)

    return build


def node(kind, inputs, outputs, type_=(), options="", **fields):
    """Describes a one-node model. Each input is a shape, or a list for an int32 constant."""

    def build(m):
        reads = [m.input(x, *type_) if isinstance(x, tuple) else m.constant(x) for x in inputs]
        m.node(kind, reads, [m.tensor(shape, *type_) for shape in outputs], options, **fields)

    return build


def rescaled_mean(m):
    x = m.input((1, 4, 4, 3), *INT8)
    m.node("MEAN", [x, m.constant([1, 2])], [m.tensor((1, 3), "int8", 0.03, 9)], "Reducer")


def squared_difference(m):
    a, b = m.input((2, 9), "int8", 0.01, 5), m.input((9,), "int8", 0.01, -5)
    m.node("SQUARED_DIFFERENCE", [a, b], [m.tensor((2, 9), "int8", 0.03, -128)])


def padded_with_a_value(m):
    reads = [m.input((2, 3), *INT8), m.constant([[1, 0], [0, 2]]), m.constant(-7, *INT8)]
    m.node("PADV2", reads, [m.tensor((3, 5), *INT8)])


def dense(type_, weights, result, **fields):
    def build(m):
        reads = [m.input((2, 3, 8), *type_), m.weights((4, 8), *weights), -1]
        shape = (2, 3, 4) if fields else (6, 4)
        m.node("FULLY_CONNECTED", reads, [m.tensor(shape, *result)], "FullyConnected", **fields)

    return build


def convolution(weights, depth=4):
    def build(m):
        filter = m.weights((6, 3, 3, depth), *weights)
        if weights == ("float16",):
            filter = m.node("DEQUANTIZE", [filter], [m.tensor((6, 3, 3, depth))])
        reads = [m.input((1, 5, 5, 4)), filter, m.weights((6,))]
        m.node("CONV_2D", reads, [m.tensor((1, 5, 5, 6))], "Conv2D", **STEP)

    return build


def transposed_without_bias(m):
    reads = [m.constant([1, 6, 5, 2]), m.weights((2, 3, 3, 4)), m.input((1, 3, 3, 4))]
    m.node("TRANSPOSE_CONV", reads, [m.tensor((1, 6, 5, 2))], "TransposeConv", strideW=2, strideH=2)


def lstm(m):
    sized = [(4, 3)] * 4 + [(4, 4)] * 4 + [None] * 3 + [(4,)] * 4 + [None] * 2
    reads = [m.input((2, 5, 3)), *(m.weights(shape) if shape else -1 for shape in sized)]
    reads += [m.tensor((2, 4), is_variable=True), m.tensor((2, 4), is_variable=True)]
    kind, options = "UNIDIRECTIONAL_SEQUENCE_LSTM", "UnidirectionalSequenceLSTM"
    m.node(kind, reads, [m.tensor((2, 5, 4))], options, fusedActivationFunction=4)


def svdf(m):
    reads = [m.input((2, 3)), m.weights((4, 3)), m.weights((4, 5)), -1]
    state = m.tensor((2, 20), is_variable=True)
    m.node("SVDF", [*reads, state], [m.tensor((2, 2))], "SVDF", rank=2)


SHRUNK = {"options": "StridedSlice", "shrinkAxisMask": 1}
PACKED = {"options": "Pack", "valuesCount": 2}

# What builds the model, its operations at feature level 3, and how far LiteRT may be from it.
NODES = {
    "hard swish": (unary("HARD_SWISH"), "ADD MUL", 1e-6),
    "int8 hard swish": (unary("HARD_SWISH", INT8, ("int8", 0.03, -100)), "ADD MUL", 2),
    "leaky relu": (unary("LEAKY_RELU", options="LeakyRelu", alpha=0.2), "PRELU", 1e-6),
    "int8 leaky relu": (unary("LEAKY_RELU", INT8, options="LeakyRelu", alpha=-0.2), "PRELU", 1),
    "cosine": (unary("COS"), "SIN SUB", 1e-6),
    "square": (unary("SQUARE"), "MUL", 1e-6),
    "rescaled relu6": (unary("RELU6", INT8, ("int8", 0.03, -128)), "ADD", 1),
    "requantize": (unary("QUANTIZE", INT8, ("uint8", 0.07, 99)), "DEQUANTIZE QUANTIZE", 1),
    "rescaled mean": (rescaled_mean, "ADD MEAN", 2),
    "squared difference": (squared_difference, "MUL SUB", 2),
    "floor div": (node("FLOOR_DIV", [(9,), (9,)], [(9,)]), "DIV FLOOR", 0),
    "pad value": (padded_with_a_value, "PAD_V2", 0),
    "pack": (
        node("PACK", [(2, 3)] * 2, [(2, 2, 3)], INT8, axis=-2, **PACKED),
        "CONCATENATION RESHAPE",
        0,
    ),
    "pack scalars": (node("PACK", [(), ()], [(2,)], **PACKED), "CONCATENATION", 0),
    "unpack": (node("UNPACK", [(2, 3)], [(3,)] * 2, (), "Unpack", num=2), "RESHAPE SPLIT", 0),
    "unpack last": (
        node("UNPACK", [(3, 2)], [(3,)] * 2, (), "Unpack", num=2, axis=-1),
        "RESHAPE SPLIT",
        0,
    ),
    "split_v": (
        node("SPLIT_V", [(2, 7), [2, -1], [-1]], [(2, 2), (2, 5)], INT8, "SplitV", numSplits=2),
        "SLICE",
        0,
    ),
    "concatenate": (
        node("CONCATENATION", [(2, 3), (2, 1)], [(2, 4)], (), "Concatenation", axis=-1),
        "CONCATENATION",
        0,
    ),
    "gather one": (node("GATHER", [(3, 4), 2], [(3,)], (), "Gather", axis=1), "GATHER RESHAPE", 0),
    "shrink": (
        node("STRIDED_SLICE", [(3, 4), [-1], [0], [1]], [(4,)], **SHRUNK),
        "STRIDED_SLICE",
        0,
    ),
    "crops": (
        node("BATCH_TO_SPACE_ND", [(4, 2, 3, 1), [2, 2], [[1, 0], [0, 2]]], [(1, 3, 4, 1)]),
        "BATCH_TO_SPACE_ND SLICE",
        0,
    ),
    "old reshape": (
        node("RESHAPE", [(2, 6)], [(3, 4)], (), "Reshape", newShape=[3, -1]),
        "RESHAPE",
        0,
    ),
    "no bias": (dense(INT8, ("int8", 0.01), ("int8", 0.1, 4)), "FULLY_CONNECTED", 1),
    "kept rank": (dense((), (), (), keepNumDims=True), "FULLY_CONNECTED RESHAPE", 1e-5),
    "dense by channel": (
        dense(INT8, ("int8", [0.01, 0.02, 0.005, 0.01]), ("int8", 0.1)),
        "CONV_2D RESHAPE",
        1,
    ),
    "dynamic range": (dense((), ("int8", 0.01), ()), "DEQUANTIZE FULLY_CONNECTED", 0.03),
    "dynamic range by channel": (
        convolution(("int8", np.arange(1, 7) / 512)),
        "CONV_2D DEQUANTIZE",
        0.05,
    ),
    "float16 weights": (convolution(("float16",)), "CONV_2D", 1e-5),
    "groups": (convolution((), depth=2), "GROUPED_CONV_2D", 1e-5),
    "transposed": (transposed_without_bias, "TRANSPOSE_CONV_2D", 1e-5),
    "lstm": (lstm, "UNIDIRECTIONAL_SEQUENCE_LSTM", 1e-5),
    "svdf": (svdf, "SVDF", 1e-5),
}


@pytest.mark.parametrize("level", [3, 8])
@pytest.mark.parametrize("name", NODES)
def test_a_node_keeps_its_meaning(name, level, tmp_path):
    build, operations, tolerance = NODES[name]
    build(model := ModelBuilder())
    path = model.save(tmp_path)
    random, inputs = np.random.default_rng(1), {}
    for tensor in (model.tensors[index] for index in model.inputs):
        reach = 128 if tensor.type == "int8" else 1
        inputs[tensor.name] = np.array(random.uniform(-reach, reach, tensor.shape), tensor.type)
    network = read_network(path, inputs, feature_level=level, seed=0)

    assert [layer.unsupported_reason for layer in network.layers] == [""]
    case = network.case(name, join_graphs([network.layers[0].graph]))
    assert case.feature_level <= level
    if level == 3:
        assert case.model.operation_names == operations.split()
    answers = on_litert(path.read_bytes(), list(inputs.values()))
    for output, theirs in zip(network.outputs, answers, strict=True):
        shift = 128 if theirs.dtype == np.int8 and level < 4 else 0
        ours = network.values[output].astype(float) - shift
        np.testing.assert_allclose(ours, theirs.astype(float), rtol=0, atol=tolerance, strict=True)


@pytest.mark.parametrize("name", NODES)
def test_for_litert_a_node_stays_as_it_is(name, tmp_path):
    NODES[name][0](model := ModelBuilder())
    case, *_ = read_cases(path := model.save(tmp_path))
    assert_same_file(path, model_bytes(case), case.inputs)


def test_a_loop_around_a_branch_becomes_one_case(tmp_path):
    def with_state():
        m = ModelBuilder()
        return m, m.input((), "int32"), m.input((2, 3))

    condition, count, _ = with_state()
    condition.node("LESS", [count, condition.constant(4)], [condition.tensor((), "bool")])
    body, count, x = with_state()
    early = body.node("LESS", [count, body.constant(3)], [body.tensor((), "bool")])
    branches = {"thenSubgraphIndex": 3, "elseSubgraphIndex": 4}
    y = body.node("IF", [early, x], [body.tensor((2, 3))], "If", **branches)
    counted = body.node("ADD", [count, body.constant(1)], [body.tensor((), "int32")], "Add")
    doubled, kept = ModelBuilder(), ModelBuilder()
    doubled.node("ADD", [doubled.input((2, 3))] * 2, [doubled.tensor((2, 3))], "Add")
    main = ModelBuilder()
    reads, writes = (
        [main.constant(0), main.input((2, 3))],
        [main.tensor((), "int32"), main.tensor((2, 3))],
    )
    main.node("WHILE", reads, writes, "While", condSubgraphIndex=1, bodySubgraphIndex=2)
    subgraphs = [condition.subgraph(), body.subgraph([counted, y]), doubled.subgraph()]
    path = main.save(tmp_path, *subgraphs, kept.subgraph([kept.input((2, 3))]))

    kept, _ = read_cases(path)
    assert_same_file(path, model_bytes(kept), kept.inputs)
    (case,) = read_cases(path, for_nnapi=True)
    turns, result = Executor().execute(case.model, case.inputs)
    assert turns.tolist() == [4]
    np.testing.assert_array_equal(result, case.inputs[0] * 8)
    assert case.feature_level == 4
    # An app's runtime keeps IF and WHILE to itself, so an older driver still gets their nodes.
    older = read_network(path, {}, feature_level=3, seed=0)
    assert {each.kind for each in older.layers if each.is_control} == {"WHILE", "IF"}
    assert [each.number for each in older.layers if each.graph].count("0.body.1.then.0") == 3
    np.testing.assert_array_equal(older.results[1], older.arguments[0] * 8)
