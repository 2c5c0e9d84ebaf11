"""The neighbours that compilers merge, fold or cancel. They are drawn together more often."""

from functools import cache
from typing import TypeAlias

from conformance.ops import OPERATIONS, Op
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

Kinds: TypeAlias = tuple[type, ...]

LAYERS = (WeightedSums, BatchMatmul, Pool, Mean)
EPILOGUES = (Clamp, HardSwish, Logistic, Tanh, Prelu, FusedBinary, Extreme)
VIEWS = (Reshape, Squeeze, ExpandDims, Transpose, Slice, StridedSlice, Split, Concatenation)
CONVERSIONS = (Quantize, Dequantize, Cast)

FUSABLE: tuple[tuple[Kinds, Kinds], ...] = (
    ((*LAYERS, *EPILOGUES), EPILOGUES),
    ((Padder, ImageMove, Transpose, Reshape, Dequantize), LAYERS),
    (LAYERS, (ImageMove, Softmax, Quantize)),
    ((*VIEWS, *CONVERSIONS), VIEWS),
    ((*VIEWS, *CONVERSIONS), CONVERSIONS),
    ((ImageMove,), (ImageMove,)),
)


@cache
def followers(writer: str) -> list[Kinds]:
    """A group for each way in which this operation may be fused with the next.

    One that has no way but with its own kind would otherwise mostly be repeated.
    """
    kind = OPERATIONS[writer]
    groups = [second for first, second in FUSABLE if issubclass(kind, first)]
    return [(kind,), *groups] if groups else [(kind,), (Op,), (Op,)]
