"""Pairs TFLite's builtins with our operations."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from conformance.ops import OPERATIONS


class Builtin(NamedTuple):
    """A Builtin is the TFLite operator that corresponds to one operation.

    `inputs` names the slot for each of the builtin's inputs. `options` names the builtin's
    options table, and `fields` names the parameter for each field of that table.
    """

    kind: str
    inputs: Sequence[str]
    options: str = ""
    fields: Mapping[str, str] = {}


def _slots(name: str) -> list[str]:
    """Returns the names of an operation's tensor inputs, in NNAPI's order."""
    return [slot.name for slot in OPERATIONS[name].input_slots if slot.takes_tensor]


def _row(
    name: str, kind: str = "", options: str = "", inputs: str = "", **fields: str
) -> tuple[str, Builtin]:
    """Returns a row of `BUILTINS`. By default, the builtin has NNAPI's name and order of inputs."""
    return name, Builtin(kind or name, inputs.split() or _slots(name), options, fields)


FUSED = {"fusedActivationFunction": "activation"}
STRIDED = FUSED | {"padding": "padding", "strideW": "stride.width", "strideH": "stride.height"}
DILATED = STRIDED | {"dilationWFactor": "dilation.width", "dilationHFactor": "dilation.height"}
POOLED = STRIDED | {"filterWidth": "filter.width", "filterHeight": "filter.height"}
RESIZED = {"alignCorners": "align_corners", "halfPixelCenters": "half_pixel_centers"}
MASKED = {"beginMask": "begin_mask", "endMask": "end_mask", "shrinkAxisMask": "shrink_axis_mask"}
SPARSELY_MASKED = {"ellipsisMask": "ellipsis_mask", "newAxisMask": "new_axis_mask"}
CLIPPED = FUSED | {"cellClip": "cell_clip", "projClip": "projection_clip"}
TIMED = {"timeMajor": "time_major"}
MERGED = TIMED | {"mergeOutputs": "merge_outputs"}

WITHOUT_OPTIONS = """
    ABS DEQUANTIZE EMBEDDING_LOOKUP EQUAL EXP FILL FLOOR GREATER GREATER_EQUAL HARD_SWISH
    HASHTABLE_LOOKUP LESS LESS_EQUAL LOG LOGICAL_AND LOGICAL_NOT LOGICAL_OR LOGISTIC MAXIMUM MINIMUM
    NEG NOT_EQUAL PAD POW PRELU QUANTIZE RANK RELU RELU6 RSQRT SELECT SIN SLICE SQRT TANH TILE
    TRANSPOSE CAST ELU LOG_SOFTMAX SPACE_TO_BATCH_ND
"""
REDUCTIONS = ("MEAN", "REDUCE_ALL", "REDUCE_ANY", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_PROD")
POOLS = ("AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D")
BI_LSTM, BI_RNN = "BIDIRECTIONAL_SEQUENCE_LSTM", "BIDIRECTIONAL_SEQUENCE_RNN"
BI_LSTM_INPUTS = " ".join(slot for slot in _slots(BI_LSTM) if not slot.endswith("_norm"))

LITERT_WITHOUT_OPTIONS = """
    ADD_N ATAN2 BITCAST BITWISE_XOR BROADCAST_TO CEIL COS DYNAMIC_UPDATE_SLICE FLOOR_DIV FLOOR_MOD
    GATHER_ND RANGE RELU_0_TO_1 RIGHT_SHIFT ROUND SCATTER_ND SELECT_V2 SIGN SQUARE
    SQUARED_DIFFERENCE ZEROS_LIKE VAR_HANDLE READ_VARIABLE ASSIGN_VARIABLE
"""
SWEPT_IN_3D = {
    field.format(side[0].upper()): f"{param}.{side}"
    for field, param in (("stride{}", "stride"), ("dilation{}Factor", "dilation"))
    for side in ("depth", "height", "width")
}
LITERT_ROWS = [
    *map(_row, LITERT_WITHOUT_OPTIONS.split()),
    _row("TRUNCATE_DIV", "DIV", "Div", **FUSED),
    _row("LEAKY_RELU", "", "LeakyRelu", alpha="alpha"),
    _row("GELU", "", "Gelu", approximate="approximate"),
    _row("SHAPE", "", "Shape"),
    _row("SPLIT_V", "", "SplitV", "input sizes axis", numSplits="splits"),
    _row("UNPACK", "", "Unpack", num="count", axis="axis"),
    _row("ONE_HOT", "", "OneHot", "indices depth on_value off_value", axis="axis"),
    _row("CUMSUM", "", "Cumsum", "input axis", exclusive="exclusive", reverse="reverse"),
    _row("CONV_3D", "", "Conv3D", padding="padding", **FUSED, **SWEPT_IN_3D),
]
"""The rows of the operations that NNAPI lacks."""

BUILTINS: dict[str, Builtin] = dict(
    [
        *LITERT_ROWS,
        *map(_row, WITHOUT_OPTIONS.split()),
        *(_row(name, "", name.title(), **FUSED) for name in ("ADD", "SUB", "MUL", "DIV")),
        *(_row(name, "", "Reducer", keepDims="keep_dims") for name in REDUCTIONS),
        *(_row(name, "", "Pool2D", **POOLED) for name in POOLS),
        _row("REDUCE_SUM", "SUM", "Reducer", keepDims="keep_dims"),
        _row("RELU1", "RELU_N1_TO_1"),
        _row("PAD_V2", "PADV2"),
        _row("REVERSE", "REVERSE_V2"),
        _row("RESHAPE", "", "Reshape"),
        _row("MIRROR_PAD", "", "MirrorPad", mode="mode"),
        _row("CONV_2D", "", "Conv2D", **DILATED),
        _row("DEPTHWISE_CONV_2D", "", "DepthwiseConv2D", depthMultiplier="multiplier", **DILATED),
        _row("FULLY_CONNECTED", "", "FullyConnected", keepNumDims="keep_dims", **FUSED),
        _row("BATCH_MATMUL", "", "BatchMatMul", adjX="transpose_a", adjY="transpose_b"),
        _row("CONCATENATION", "", "Concatenation", axis="axis", **FUSED),
        _row("PACK", "", "Pack", axis="axis"),
        _row("GATHER", "", "Gather", axis="axis", batchDims="batch_dims"),
        _row("DEPTH_TO_SPACE", "", "DepthToSpace", blockSize="block_size"),
        _row("SPACE_TO_DEPTH", "", "SpaceToDepth", blockSize="block_size"),
        _row("STRIDED_SLICE", "", "StridedSlice", offset="offset", **MASKED, **SPARSELY_MASKED),
        _row("SOFTMAX", "", "Softmax", beta="beta"),
        _row("L2_NORMALIZATION", "", "L2Norm", **FUSED),
        _row(
            "LOCAL_RESPONSE_NORMALIZATION",
            options="LocalResponseNormalization",
            **{name: name for name in ("radius", "bias", "alpha", "beta")},
        ),
        _row("LSH_PROJECTION", "", "LSHProjection", type="projection"),
        _row("RNN", "", "RNN", **FUSED),
        _row("SVDF", "", "SVDF", rank="rank", **FUSED),
        _row("LSTM", "", "LSTM", **CLIPPED),
        _row("UNIDIRECTIONAL_SEQUENCE_RNN", "", "SequenceRNN", **FUSED, **TIMED),
        _row("UNIDIRECTIONAL_SEQUENCE_LSTM", "", "UnidirectionalSequenceLSTM", **CLIPPED, **TIMED),
        _row(BI_RNN, "", "BidirectionalSequenceRNN", **FUSED, **MERGED),
        _row(BI_LSTM, "", "BidirectionalSequenceLSTM", BI_LSTM_INPUTS, **CLIPPED, **MERGED),
        _row("ARGMAX", "ARG_MAX", "ArgMax", inputs="input axis"),
        _row("ARGMIN", "ARG_MIN", "ArgMin", inputs="input axis"),
        _row("BATCH_TO_SPACE_ND", inputs="input block_shape crops"),
        _row("TOPK_V2", inputs="input k"),
        _row("EXPAND_DIMS", inputs="input axis"),
        _row("SQUEEZE", "", "Squeeze", inputs="input", squeezeDims="axes"),
        _row("SPLIT", "", "Split", inputs="axis input", numSplits="splits"),
        _row("RESIZE_BILINEAR", "", "ResizeBilinear", inputs="input size", **RESIZED),
        _row("RESIZE_NEAREST_NEIGHBOR", "", "ResizeNearestNeighbor", "input size", **RESIZED),
        _row(
            "TRANSPOSE_CONV_2D",
            "TRANSPOSE_CONV",
            "TransposeConv",
            inputs="output_shape filter input bias",
            **STRIDED,
        ),
    ]
)
"""The builtin for each operation, by the operation's name."""

NNAPI_NAMES = {
    builtin.kind: name for name, builtin in BUILTINS.items() if OPERATIONS[name].code is not None
}
"""The operation of NNAPI's that each builtin corresponds to."""

LITERT_NAMES = NNAPI_NAMES | {
    builtin.kind: name for name, builtin in LITERT_ROWS if builtin.kind not in NNAPI_NAMES
}

CONTROL_FLOW = {
    "IF": ("If", ("thenSubgraphIndex", "elseSubgraphIndex")),
    "WHILE": ("While", ("condSubgraphIndex", "bodySubgraphIndex")),
}
"""For IF and WHILE, the options table and its two fields that hold a subgraph's index."""

CODES: Mapping[str, Mapping[str, int]] = {
    "padding": {"same": 0, "valid": 1},
    "activation": {"none": 0, "relu": 1, "relu1": 2, "relu6": 3, "tanh": 4},
    "mode": {"reflect": 0, "symmetric": 1},
    "projection": {"sparse": 1, "dense": 2},
}
"""TFLite's code for each choice of a parameter."""

WEIGHTS = {
    "CONV_2D": "filter",
    "DEPTHWISE_CONV_2D": "filter",
    "GROUPED_CONV_2D": "filter",
    "TRANSPOSE_CONV_2D": "filter",
    "FULLY_CONNECTED": "weights",
}
"""The operations that have a bias, and the slot whose scale goes into the bias's."""

RECURRENT = ("RNN", "SVDF", "LSTM", *(name for name in BUILTINS if "_SEQUENCE_" in name))
GATES = ("input", "forget", "cell", "output")
"""An int8 LSTM has an intermediate tensor for each, in this order, and then the hidden state's."""
STATES_FIRST = {"RNN": 1, "SVDF": 1, "LSTM": 3}
"""For these operations, the number of NNAPI's outputs before the one that TFLite has."""
