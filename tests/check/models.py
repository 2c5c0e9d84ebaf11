"""Builds models with signatures, branches, loops and state, and opens them as `check` does."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from conformance.check import ModelFile
from tests.formats.tflite.models import ModelBuilder

ROW = (1, 4)


def opened(path, *inputs, **options):
    return ModelFile(path, list(map(str, inputs)), 0, relaxed=False, **options)


def apply(builder, kind, *sources, name=None, shape=ROW, type_="float32"):
    return builder.node(kind, sources, [builder.tensor(shape, type_, name=name)])


def unary(kind, shape=ROW, **more):
    builder = ModelBuilder()
    apply(builder, kind, builder.input(shape, name="x", **more), name=kind.lower(), shape=shape)
    return builder


def with_signatures(folder, **builders):
    """Saves a signature for each builder. It lists its inputs last first, as in_0, in_1..."""
    first, *others = builders.values()
    path = first.save(folder, *(each.subgraph() for each in others))
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes())
    model.signatureDefs = [
        schema.SignatureDefT(
            [schema.TensorMapT(f"in_{at}", index) for at, index in enumerate(graph.inputs[::-1])],
            [schema.TensorMapT("out", graph.outputs[0])],
            name,
            number,
        )
        for number, (name, graph) in enumerate(zip(builders, model.subgraphs, strict=True))
    ]
    packer = flatbuffers.Builder()
    packer.Finish(model.Pack(packer), b"TFL3")
    path.write_bytes(packer.Output())
    return path


def branching(folder):
    """Gives NEG of EXP of x if `flag` is set, and else NEG of ABS of x."""
    main = ModelBuilder()
    inputs = [main.input((1,), "bool", name="flag"), main.input(ROW, name="x")]
    options = {"thenSubgraphIndex": 1, "elseSubgraphIndex": 2}
    apply(main, "NEG", main.node("IF", inputs, [main.tensor(ROW)], "If", **options), name="y")
    return main.save(folder, unary("EXP").subgraph(), unary("ABS").subgraph())


def variable(builder):
    handle = builder.tensor((), "resource")
    return builder.node("VAR_HANDLE", [], [handle], "VarHandle", container="", sharedName="sum")


def add_to_variable(builder, value):
    handle = variable(builder)
    total = apply(builder, "ADD", apply(builder, "READ_VARIABLE", handle), value, name="total")
    builder.node("ASSIGN_VARIABLE", [handle, total], [])
    return total


def first_value():
    setup = ModelBuilder()
    setup.node("ASSIGN_VARIABLE", [variable(setup), setup.constant(np.zeros(ROW), "float32")], [])
    return setup.subgraph([])


def running_sum(folder):
    """Gives the sum of every x so far."""
    main = ModelBuilder()
    main.node("CALL_ONCE", [], [], "CallOnce", initSubgraphIndex=1)
    total = add_to_variable(main, main.input(ROW, name="x"))
    return main.save(folder, first_value(), outputs=[total])


def looping(folder, turns, *, has_variable=False):
    """Applies TANH to x so many times. With a variable, each turn first adds x to a running sum."""
    main, test, body = ModelBuilder(), ModelBuilder(), ModelBuilder()
    (count, _), (turn, x) = ((it.input((1,), "int32"), it.input(ROW)) for it in (test, body))
    apply(test, "LESS", count, test.constant([turns]), shape=(1,), type_="bool")
    results = [
        apply(body, "ADD", turn, body.constant([1]), shape=(1,), type_="int32"),
        apply(body, "TANH", add_to_variable(body, x) if has_variable else x, name="squash"),
    ]
    if has_variable:
        main.node("CALL_ONCE", [], [], "CallOnce", initSubgraphIndex=3)
    inputs = [main.constant([0]), main.input(ROW, name="x")]
    outputs = [main.tensor((1,), "int32"), main.tensor(ROW, name="y")]
    main.node("WHILE", inputs, outputs, "While", condSubgraphIndex=1, bodySubgraphIndex=2)
    others = test.subgraph(), body.subgraph(results), *[first_value()] * has_variable
    return main.save(folder, *others, outputs=outputs[1:])


def recurrent(folder, activation):
    """Has an RNN node, which keeps its state in a variable tensor."""
    m = ModelBuilder()
    weights = [m.weights((4, 4)), m.weights((4, 4)), m.weights((4,))]
    inputs = [m.input(ROW, name="x"), *weights, m.tensor(ROW, is_variable=True)]
    apply(
        m, "NEG", m.node("RNN", inputs, [m.tensor(ROW)], "RNN", fusedActivationFunction=activation)
    )
    return m.save(folder)


def saved_samples(folder, count, name="x"):
    """Saves samples whose names sort differently as text and as numbers, and returns them."""
    folder.mkdir(exist_ok=True)
    samples = np.random.default_rng(0).uniform(-1, 1, (count, *ROW)).astype(np.float32)
    for number, sample in enumerate(samples, 9):
        np.savez(folder / f"frame{number}.npz", **{name: sample})
    return samples
