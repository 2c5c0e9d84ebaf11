"""A file that is imported and exported again must have the same nodes, and give the same bits."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert.interpreter import OpResolverType

from conformance import load_cases
from conformance.formats.errors import FormatError, Remark
from conformance.formats.importer import Source, import_source
from conformance.formats.tflite import model_bytes, read_cases
from conformance.formats.tflite.builtins import BI_LSTM, BUILTINS, RECURRENT
from conformance.formats.tflite.flatbuffer import Scales, Tensor, make_table
from conformance.formats.tflite.from_model.exporter import export_model
from conformance.formats.tflite.reading import read_subgraphs
from conformance.formats.tflite.sparsity import sparse
from conformance.formats.tflite.to_model.trace import LiteRtTrace
from conformance.generator import GeneratorConfig, generate
from conformance.graphs.edit import pruned
from conformance.litert_process.client import LiteRtProcess, ProcessDiedError, RefusedError
from conformance.model import LITERT_ONLY
from conformance.ops.recurrent.lstm_cell import LstmActivation
from conformance.reference import Executor
from conformance.reference.inference import infer_graph, initial_tensors
from tests.formats.tflite.models import ModelBuilder, assert_same_file, nodes_in, on_litert
from tests.support import conformance, shared
from tests.targets.litert_host.support import cases_of

IMPORT = dict.fromkeys(("per_op", "for_nnapi", "force"), False)
INT16 = "int16", 1e-4


@pytest.fixture(scope="module")
def worker():
    with LiteRtProcess() as process:
        yield process


def is_near(a, b):
    return (
        a.size and a.shape == b.shape and np.allclose(a, b, 0.1, 0.1 if a.dtype.kind in "fb" else 2)
    )


def with_states_of_a_file(case):
    """Makes a recurrent layer's states constants that stand for zero, and reads no new one."""
    main = case.model.main
    operands = [
        each._replace(value=np.full(each.shape, each.quantization.zero_point, each.type.dtype))
        if each.name.endswith("state") and each.is_fully_specified and index not in main.outputs
        else each
        for index, each in enumerate(main.operands)
    ]
    given = [
        pair
        for pair in zip(main.inputs, case.inputs, strict=True)
        if operands[pair[0]].value is None
    ]
    name = main.operations[0].name
    result = main.operations[0].outputs[-1 if name in ("RNN", "SVDF", "LSTM") else 0]
    changes = {"inputs": tuple(index for index, _ in given), "outputs": (result,)}
    main = pruned(replace(main, operands=tuple(operands), **changes))
    return replace(case, model=replace(case.model, main=main), inputs=[value for _, value in given])


def reads_stray_memory(case):
    """Says whether LiteRT's answer may change from run to run, so that it can't be compared.

    These are `lstm_no_activation` and `lstm_merged_states` in docs/litert_faults.yaml.
    """
    main = case.model.main
    [(_, op, _)] = infer_graph(main, initial_tensors(main))
    if op.name == BI_LSTM and op.merge_outputs and not op.time_major:
        return True
    return op.activation is LstmActivation.NONE


@pytest.mark.slow
@pytest.mark.xdist_group("round trip")
@pytest.mark.parametrize("name", BUILTINS)
def test_every_builtin(name, worker, tmp_path):
    def run(content, inputs):
        worker.load(content, "reference", 60)
        return worker.run(inputs, 60)

    def on_reference_kernels(content, inputs):
        with suppress(ProcessDiedError):  # An earlier model may have damaged LiteRT's memory.
            return run(content, inputs)
        return run(content, inputs)

    path, count = tmp_path / "model.tflite", 0
    for index in range(60):
        case = generate(0, index, GeneratorConfig((name,), LITERT_ONLY, 1, 1))
        case = with_states_of_a_file(case) if name in RECURRENT else case
        if name.endswith("LSTM") and reads_stray_memory(case):
            continue
        expected = None
        with suppress(FormatError, RefusedError, ProcessDiedError):
            exported = export_model(case.model, case.inputs)
            content, inputs = exported.file.content, [case.inputs[i] for i in exported.inputs]
            expected = on_reference_kernels(content, inputs)
        if not (
            expected and all(map(is_near, expected, Executor().execute(case.model, case.inputs)))
        ):
            continue  # No file has it, or LiteRT doesn't run it, or its result may be any bytes.
        path.write_bytes(content)
        main, *_ = subgraphs = read_subgraphs(path)
        given = {main.tensors[at].name: it for at, it in zip(main.inputs, inputs, strict=True)}
        network = LiteRtTrace(subgraphs, given, LITERT_ONLY, 0, for_import=True, state={}).network()
        assert {layer.unsupported_reason for layer in network.layers} == {""}
        again = network.case("again", network.whole_graph())
        assert nodes_in(model_bytes(again)) == nodes_in(content)
        actual = on_reference_kernels(model_bytes(again), again.inputs)
        assert [y.tobytes() for y in actual] == [y.tobytes() for y in expected]
        if (count := count + 1) == 3:
            return
    assert count


def dense(source=(), weights=(), result=(), bias=None, **more):
    def build(m):
        reads = [
            m.input((3, 64), *source),
            weights(m) if callable(weights) else m.weights((4, 64), *weights),
        ]
        reads += [] if bias is None else [m.constant(np.arange(4), *bias) if bias else -1]
        m.node("FULLY_CONNECTED", reads, [m.tensor((3, 4), *result)], "FullyConnected", **more)

    return build


def int4(scales, block_size=0):
    def add(m):
        packed = np.random.default_rng(0).integers(0, 256, 128, np.uint8)
        quantization = Scales(tuple(scales), (0,) * len(scales), 0, block_size)
        m.tensors.append(Tensor("weights", "int4", (4, 64), quantization, packed))
        return len(m.tensors) - 1

    return add


def sparse_weights(block, type_="float32", *, densified=False):
    def add(m):
        index = m.weights((4, 64), type_)
        value = m.tensors[index].value * (np.arange(64) // 4 % 3 == np.arange(4)[:, None] % 3)
        m.tensors[index] = sparse(m.tensors[index], value, block)
        if densified:
            index = m.node("DENSIFY", [index], [m.tensor((4, 64), type_)])
        return index if type_ == "float32" else m.node("DEQUANTIZE", [index], [m.tensor((4, 64))])

    return add


def one(kind, constants, shape, result=(), options="", source=(2, 3), **fields):
    def build(m):
        reads = [m.input(source), *(m.constant(*each) for each in constants)]
        m.node(kind, reads, [m.tensor(shape, *result)], options, **fields)

    return build


def int16_sum(m):
    a, b = m.input((2, 3), *INT16), m.input((2, 3), "int16", 3e-4)
    m.node("ADD", [a, b], [m.tensor((2, 3), "int16", 5e-4)], "Add", version=3, potScaleInt16=False)


SPELLINGS = {
    "no bias": dense(version=6),
    "an omitted bias": dense(bias=()),
    "asymmetric": dense(weights=("int8", 0.01), bias=(), version=9, asymmetricQuantizeInputs=True),
    "by channel": dense(weights=("int8", [0.01, 0.02, 0.03, 0.04]), bias=(), version=12),
    "int4": dense(weights=int4([0.125]), bias=(), version=10),
    "int4 by channel": dense(weights=int4([0.125, 0.5, 1, 2]), bias=(), version=12),
    "int4 by block": dense(weights=int4(np.arange(1, 9) / 16, 32), bias=(), version=12),
    "int16": dense(INT16, ("int8", 0.01), ("int16", 1e-3), ("int64", 1e-6), version=7),
    "int16, int32 bias": dense(
        INT16, ("int8", 0.01), ("int16", 1e-3), ("int32", 1e-6), version=11, quantizedBiasType=2
    ),
    "sparse": dense(weights=sparse_weights((1, 1)), bias=(), version=8),
    "sparse blocks": dense(weights=sparse_weights((1, 4)), bias=(), version=8),
    "densified": dense(weights=sparse_weights((1, 4), densified=True), bias=()),
    "sparse float16": dense(weights=sparse_weights((2, 2), "float16", densified=True), bias=()),
    "int64 paddings": one("PAD", [([[1, 0], [0, 2]], "int64")], (3, 5)),
    "int64 result": one("ARG_MAX", [([1], "int64")], (2,), ("int64",), "ArgMax", outputType=4),
    "cast": one("CAST", [], (2, 3), ("int32",), "Cast", inDataType=0, outDataType=2),
    "one axis": one("MEAN", [(-1,)], (2,), (), "Reducer"),
    "to rank 0": one("SUM", [([0, 1],)], (), (), "Reducer"),
    "reshaped to rank 0": one("RESHAPE", [([],)], (), source=(1, 1)),
    "shape twice": one("RESHAPE", [([6],)], (6,), (), "Reshape", newShape=[6]),
    "rank 6": one("TRANSPOSE", [([5, 4, 3, 2, 1, 0],)], (2,) * 6, source=(2,) * 6, version=6),
    "int16 sum": int16_sum,
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_survives_a_case_file(name, tmp_path):
    SPELLINGS[name](model := ModelBuilder())
    path = model.save(tmp_path)
    assert not import_source(Source(path, Path("model.yaml")), tmp_path, **IMPORT).problems
    (case,) = load_cases(tmp_path / "model.yaml")
    resolver = OpResolverType.BUILTIN if "by block" in name else OpResolverType.BUILTIN_REF
    assert_same_file(path, model_bytes(case), case.inputs, resolver)
    (ours,) = Executor().execute(case.model, case.inputs)
    (theirs,) = on_litert(path.read_bytes(), case.inputs, OpResolverType.BUILTIN)
    np.testing.assert_allclose(ours, theirs, atol=0.03 * abs(ours).max(), strict=True)


def stream(folder):
    """Saves a model that gives its last three inputs, and keeps them in a variable."""
    m, setup = ModelBuilder(), ModelBuilder()
    named = {"options": "VarHandle", "sharedName": "past"}
    handle = setup.node("VAR_HANDLE", [], [setup.tensor((), "resource")], **named)
    setup.node("ASSIGN_VARIABLE", [handle, setup.constant([7, 8], "float32")], [])
    m.node("CALL_ONCE", [], [], "CallOnce", initSubgraphIndex=1)
    handle = m.node("VAR_HANDLE", [], [m.tensor((), "resource", name="past")], **named)
    past = m.node("READ_VARIABLE", [handle], [m.tensor((2,), name="read")])
    reads = [past, m.input((1,), name="x")]
    joined = m.node("CONCATENATION", reads, [m.tensor((3,), name="y")], "Concatenation")
    rest = m.node("SLICE", [joined, m.constant([1]), m.constant([2])], [m.tensor((2,), name="z")])
    m.node("ASSIGN_VARIABLE", [handle, rest], [])
    return m.save(folder, setup.subgraph(), outputs=[joined])


def test_a_variable_keeps_its_first_value_and_its_state(tmp_path):
    case, _ = read_cases(path := stream(tmp_path))
    (x,) = case.inputs[0].tolist()
    assert Executor().execute(case.model, case.inputs)[0].tolist() == [7, 8, x]
    assert on_litert(model_bytes(case), case.inputs, times=2)[0].tolist() == [8, x, x]
    assert_same_file(path, model_bytes(case), case.inputs)


def test_a_value_that_is_read_after_an_assignment_is_still_the_old_one(tmp_path):
    entry = """
    - name: late
      inputs: {x: {data: [1, 2]}}
      constants: {first: {data: [7, 8]}}
      operations:
        - {op: VAR_HANDLE, inputs: [first], outputs: [old]}
        - {op: ASSIGN_VARIABLE, inputs: [old, x], outputs: [new]}
        - {op: READ_VARIABLE, inputs: [old], outputs: [before]}
        - {op: SUB, inputs: [before, new], outputs: [y]}
    """
    (case,) = cases_of(tmp_path, entry)
    assert on_litert(model_bytes(case), case.inputs)[0].tolist() == [6, 6]


def composite(folder):
    """Saves a model whose one node is a composite that doubles the square of its input."""
    m, body = ModelBuilder(), ModelBuilder()
    square = body.node("SQUARE", [body.input((2, 3))], [body.tensor((2, 3), name="square")])
    body.node("ADD", [square, square], [body.tensor((2, 3))], "Add")
    m.node("STABLEHLO_COMPOSITE", [m.input((2, 3))], [m.tensor((2, 3), name="y")])
    options = make_table("StableHLOCompositeOptions", name="my.op", decompositionSubgraphIndex=1)
    options.compositeAttributes = [0, 0, 1, 0, 0, 36, 1]  # An empty map, as a FlexBuffer
    m.nodes[0] = m.nodes[0]._replace(options=options)
    return m.save(folder, body.subgraph())


def test_a_composite_becomes_its_decomposition(tmp_path):
    case, _ = read_cases(path := composite(tmp_path))
    assert [each.name for each in case.model.main.operations] == ["SQUARE", "ADD"]
    np.testing.assert_array_equal(
        *(on_litert(it, case.inputs) for it in (path.read_bytes(), model_bytes(case)))
    )


def test_what_no_case_can_keep_is_converted_with_a_remark(tmp_path):
    dense(weights=("uint8", 0.01), bias=())(model := ModelBuilder())  # As old converters wrote int8
    for per_op in (False, True):
        items = list(read_cases(model.save(tmp_path), per_op=per_op))
        (case,), (remark,) = ([it for it in items if isinstance(it, Remark) == r] for r in (0, 1))
        assert case.model.operation_names == ["DEQUANTIZE", "FULLY_CONNECTED"]
        assert all("converted as TFLite's NNAPI" in it for it in (case.description, str(remark)))


def test_the_command_says_how_to_get_cases_for_nnapi(tmp_path):
    one("LEAKY_RELU", [], (2, 3), (), "LeakyRelu", alpha=0.5)(model := ModelBuilder())
    arguments = "import", model.save(tmp_path), "--jobs", 1, "--out"
    done = conformance(*arguments, tmp_path / "own")
    assert (done.code, "import with --for-nnapi" in done.text) == (0, True)
    assert conformance(*arguments, tmp_path / "nnapi", "--for-nnapi").code == 0
    names = [load_cases(tmp_path / it)[0].model.operation_names for it in ("own", "nnapi")]
    assert names == [["LEAKY_RELU"], ["PRELU"]]


@pytest.mark.parametrize(
    ("entry", "version"),
    [
        ("op: BROADCAST_TO, inputs: {x: {shape: [1]}}, params: {shape: [2]}", 2),
        (
            "op: TRANSPOSE_CONV_2D, inputs: {x: {shape: [1, 2, 2, 1]}}, "
            "params: {activation: relu, output_shape: [1, 2, 2, 1]},"
            "constants: {f: {shape: [1, 1, 1, 1]}, b: {shape: [1]}}",
            4,
        ),
    ],
)
def test_an_option_brings_the_version_that_an_older_litert_refuses(entry, version, tmp_path):
    (case,) = cases_of(tmp_path, f"- {{name: case, {entry}}}")
    (path := tmp_path / "model.tflite").write_bytes(model_bytes(case))
    assert read_subgraphs(path)[0].nodes[0].version == version


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "dtln_quant_1",
        "keras_lstm_mnist_ptq",
        "okay_nabu",
        "seanet_conv0_16x8",
        "selfie_segmentation",
    ],
)
def test_a_real_model(name):
    case, _ = read_cases(path := shared(f"data/models/apps/{name}.tflite"))
    has_custom_operator = name == "selfie_segmentation"  # Only XNNPACK runs that one.
    resolver = OpResolverType.BUILTIN if has_custom_operator else OpResolverType.BUILTIN_REF
    assert_same_file(path, model_bytes(case), case.inputs, resolver)
