"""The neighbours that compilers merge, fold or cancel. They are drawn together more often."""

from conformance.ops import OPERATIONS
from conformance.ops.activation import Clamp, HardSwish, Logistic, Tanh
from conformance.ops.binary import Extreme, FusedBinary, Prelu
from conformance.ops.blocks import ImageMove
from conformance.ops.conversion import Cast, Dequantize, Quantize
from conformance.ops.joining import Concatenation, Split
from conformance.ops.matrix import BatchMatmul, WeightedSums
from conformance.ops.normalization import Softmax
from conformance.ops.padding import Padder
from conformance.ops.pooling import Pool
from conformance.ops.reduction import Mean
from conformance.ops.shape import ExpandDims, Reshape, Squeeze, Transpose
from conformance.ops.slicing import Slice, StridedSlice

LAYERS = (WeightedSums, BatchMatmul, Pool, Mean)
EPILOGUES = (Clamp, HardSwish, Logistic, Tanh, Prelu, FusedBinary, Extreme)
VIEWS = (Reshape, Squeeze, ExpandDims, Transpose, Slice, StridedSlice, Split, Concatenation)
CONVERSIONS = (Quantize, Dequantize, Cast)

FUSABLE = (
    ((*LAYERS, *EPILOGUES), EPILOGUES),
    ((Padder, ImageMove, Transpose, Reshape, Dequantize), LAYERS),
    (LAYERS, (ImageMove, Softmax, Quantize)),
    ((*VIEWS, *CONVERSIONS), (*VIEWS, *CONVERSIONS)),
)


def fusable(writer: str, reader: str) -> bool:
    first, second = OPERATIONS[writer], OPERATIONS[reader]
    return first is second or any(
        issubclass(first, a) and issubclass(second, b) for a, b in FUSABLE
    )
