"""Lists the uses of NNAPI's operations that LiteRT can't express, as it defines them otherwise."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, NamedTuple

from conformance.model import Model
from conformance.ops import InvalidModelError, NotKnownYet, Op
from conformance.ops.framework.types import (
    BOOL,
    FLOAT16,
    INT32,
    PER_CHANNEL,
    QUANT8,
    QUANT8_SIGNED,
    QUANT8_SYMM,
    QUANT16_SYMM,
)
from conformance.ops.framework.window import PaddingCode, Pads, Sweep
from conformance.ops.recurrent.lstm_cell import LstmActivation
from conformance.reference.inference import infer_graph, initial_tensors

WEIGHTS = (
    "CONV_2D",
    "DEPTHWISE_CONV_2D",
    "GROUPED_CONV_2D",
    "TRANSPOSE_CONV_2D",
    "FULLY_CONNECTED",
)
ONE_SCALE = ("MAXIMUM", "MINIMUM", "SELECT")
BI_LSTM = "BIDIRECTIONAL_SEQUENCE_LSTM"


def implicit_padding(op: Any) -> PaddingCode | None:
    """Returns SAME or VALID if that puts the windows where the operation's padding does."""
    if not isinstance(op.padding, Pads):
        return PaddingCode(op.padding)

    def is_alike(scheme: Callable[[Sweep], Sweep]) -> bool:
        return all((s.before, s.steps) == (scheme(s).before, scheme(s).steps) for s in op.window)

    if is_alike(lambda sweep: sweep._replace(before=0, after=0)):
        return PaddingCode.VALID
    return PaddingCode.SAME if is_alike(Sweep.padded_same) else None


class Difference(NamedTuple):
    """A Difference is a use of an operation that TFLite defines otherwise.

    `applies` reads only the operation, never its result.
    """

    names: Collection[str]
    applies: Callable[[Any], object]
    reason: str


def _weights(op: Op) -> Any:
    return op.input_tensors[1]


def _has_several_scales(op: Op) -> bool:
    tensors = (tensor for bound in op.operands.values() for tensor in bound)
    return len({tensor.quantization for tensor in tensors if tensor.type.is_quantized}) > 1


def _divides_by_zero(op: Any) -> bool:
    divisors = op.b.known_data
    return divisors is not None and bool((divisors == op.b.zero_point).any())


def _has_varying_weights(op: Op) -> bool:
    given = (op.operands[slot.name][0] for slot in op.given_inputs if slot.takes_tensor)
    weights = (each for each in given if each.type in (QUANT8_SYMM, INT32) and not each.omitted)
    return not all(each.operand.is_constant for each in weights)


DIFFERENCES = [
    Difference(
        WEIGHTS,
        lambda op: op.main_type is QUANT8_SIGNED and _weights(op).zero_point,
        "TFLite's int8 weights have no zero point",
    ),
    Difference(
        WEIGHTS,
        lambda op: op.main_type is QUANT8 and _weights(op).type is PER_CHANNEL,
        "TFLite's per-channel weights go with int8 activations only",
    ),
    Difference(
        ONE_SCALE,
        _has_several_scales,
        "TFLite picks stored values, and so needs one scale and zero point throughout",
    ),
    Difference(
        ("CONCATENATION",),
        lambda op: op.main_type is QUANT16_SYMM and _has_several_scales(op),
        "TFLite joins stored int16 values, and so needs one scale throughout",
    ),
    Difference(
        ("CAST",),
        lambda op: op.output.type is QUANT8 and op.main_type is not QUANT8,
        "TFLite's cast to uint8 doesn't saturate",
    ),
    Difference(
        ("DEQUANTIZE",), lambda op: op.output.type is FLOAT16, "TFLite dequantizes to float32 only"
    ),
    Difference(
        ("LSH_PROJECTION",), lambda op: op.main_type is FLOAT16, "TFLite's seeds are float32"
    ),
    Difference(
        ("AVERAGE_POOL_2D", "L2_POOL_2D"),
        lambda op: not implicit_padding(op),
        "TFLite's pools have no explicit padding, and a PAD would count in the mean",
    ),
    Difference(
        ("LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM", BI_LSTM),
        lambda op: op.activation is LstmActivation.SIGMOID,
        "TFLite has no sigmoid activation",
    ),
    Difference(
        ("DIV",),
        lambda op: not op.main_type.is_float and _divides_by_zero(op),
        "TFLite refuses to divide integers by zero",
    ),
    Difference(
        ("DIV",),
        lambda op: op.main_type is INT32 and op.activation,
        "TFLite's FLOOR_DIV has no activation",
    ),
    Difference(
        ("UNIDIRECTIONAL_SEQUENCE_LSTM",),
        lambda op: op.main_type is QUANT8_SIGNED and _has_varying_weights(op),
        "in int8, TFLite's reads its weights and biases before it runs, so they must be constant",
    ),
    Difference(
        ("LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"),
        lambda op: op.main_type is BOOL,
        "TFLite gives booleans no order",
    ),
    Difference(("ELU",), lambda op: op.alpha != 1, "TFLite's has no alpha"),
    Difference(("LOG_SOFTMAX",), lambda op: op.beta != 1, "TFLite's has no beta"),
    Difference(
        (BI_LSTM,),
        lambda op: op.fw_forget_norm or op.bw_forget_norm,
        "TFLite's has no layer normalization",
    ),
    Difference(
        (BI_LSTM,),
        lambda op: op.fw_recurrent_to_output.shape != op.bw_recurrent_to_output.shape,
        "TFLite's two cells are of one size",
    ),
]


_AFFECTED = {name for each in DIFFERENCES for name in each.names}


def difference(op: Op) -> str:
    """Says why LiteRT can't express this use of an operation, or returns "" if it can."""
    return next(
        (why for names, applies, why in DIFFERENCES if op.name in names and applies(op)), ""
    )


def first_difference(model: Model) -> str:
    """Returns the first difference that shows without computing, with its operation's name."""
    for graph in () if _AFFECTED.isdisjoint(model.operation_names) else model.graphs:
        with suppress(InvalidModelError):
            for _, op, _ in infer_graph(graph, initial_tensors(graph), check=False):
                with suppress(NotKnownYet):
                    if why := difference(op):
                        return f"{op.name}: {why}"
    return ""
