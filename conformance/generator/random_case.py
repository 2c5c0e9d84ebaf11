"""Generates one case from a seed and an index, by growing a graph one operation at a time.

Most operations read an earlier result. Neighbours that compilers fuse, fold or cancel are drawn
together more often than chance would have it.
"""

import random
from contextlib import suppress
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np

from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.errors import UsageError
from conformance.generator.builder import CaseSettings, RandomGraphBuilder, Value
from conformance.generator.config import DEFAULT_CONFIG, GeneratorConfig, OpType
from conformance.generator.control_flow import CONTROL_FLOW
from conformance.generator.random_operation import add_random_operation
from conformance.generator.tensor_data import DataGenerator
from conformance.limits import LimitError
from conformance.model import Model, Operand, OperandType, Storage
from conformance.ops import OPERATIONS, InvalidModelError, Op
from conformance.ops.activation import Clamp, HardSwish, Logistic, Tanh
from conformance.ops.binary import Extreme, FusedBinary, Prelu
from conformance.ops.blocks import ImageMove
from conformance.ops.conversion import Cast, Dequantize, Quantize
from conformance.ops.framework.slots import Empty
from conformance.ops.framework.types import FLOAT32
from conformance.ops.joining import Concatenation, Split
from conformance.ops.matrix import BatchMatmul, WeightedSums
from conformance.ops.normalization import Softmax
from conformance.ops.padding import Padder
from conformance.ops.pooling import Pool
from conformance.ops.random.plan import RejectedDraw
from conformance.ops.random.rng import Rng, stream_key
from conformance.ops.reduction import Mean
from conformance.ops.shape import ExpandDims, Reshape, Squeeze, Transpose
from conformance.ops.slicing import Slice, StridedSlice
from conformance.reference.validation import RELAXED_LEVEL, UNKNOWN_SHAPES_LEVEL

Kinds: TypeAlias = tuple[type, ...]

LENGTHS = {(1, 1): 47, (2, 2): 25, (3, 5): 22, (6, 10): 4, (11, 20): 2}
SIZE_BUDGETS = {60: 22, 400: 50, 2100: 17, 5000: 7, 17_000: 2, 66_000: 1.3, 263_000: 0.2}
"""These sizes are enough for the judge's statistics, or just past 2^12, 2^14, 2^16 and 2^18."""
MAX_TOTAL_SIZE = 300_000
"""The operations of a case share this many elements, so a long graph has small tensors."""
MAX_RESTARTS = 20
NEED_KNOWN_SHAPES = ("IF", "WHILE", "CAST")
"""With unknown shapes, Android shows these to no driver, and may even refuse to build a CAST."""
UNFIT_DRAW = (RejectedDraw, InvalidModelError, LimitError)
CONNECTED_TRIES = 12
"""After this many tries at reading an earlier tensor, an operation gets a new input instead."""
MAX_TRIES = 300
FUSION_CHANCE = 0.4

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
"""An operation of a pair's first group may be fused with a following one of its second group."""


def generate(seed: int, index: int, config: GeneratorConfig = DEFAULT_CONFIG) -> Case:
    """Returns a valid random case. The same arguments always give the same case."""
    rng = Rng(random.Random(stream_key("fuzz", seed, index)).random)
    for _ in range(MAX_RESTARTS):
        with suppress(RejectedDraw), np.errstate(all="ignore"):
            builder = _random_graph(rng, config)
            suffix = "" if config == DEFAULT_CONFIG else f"_{config.digest}"
            name = f"seed_{seed}_case_{index}{suffix}"
            model = _finished_model(builder)
            return case_of(name, model, builder.arguments, id=f"fuzz/{name}", seed=seed)
    names = ", ".join(config.operations)
    raise UsageError(f"found no valid case of {names} at feature level {config.feature_level}")


def _random_graph(rng: Rng, config: GeneratorConfig) -> RandomGraphBuilder:
    length = rng.between(*rng.weighted(LENGTHS))
    if not config.fewest_operations <= length <= config.most_operations:
        length = rng.biased_to_ends(config.fewest_operations, config.most_operations)
    settings = CaseSettings(
        config,
        DataGenerator(rng),
        size_budget=min(rng.weighted(SIZE_BUDGETS), MAX_TOTAL_SIZE // length // length),
        relaxed=config.feature_level >= RELAXED_LEVEL and rng.chance(0.15),
        input_share=rng.pick((0, 0, 0, 0, 0.3, 1)),
        boundary_share=0.3 / length,
        shares_constants=rng.chance(0.2),
    )
    builder, wanted_at = RandomGraphBuilder(rng, settings), rng.between(0, length - 1)
    for position in range(length):
        _grow(builder, is_wanted=position == wanted_at and bool(config.operations))
    return builder


def _finished_model(builder: RandomGraphBuilder) -> Model:
    """Chooses the outputs, and varies the storage, the known shapes and the operations' order."""
    rng, settings = builder.rng, builder.settings
    read = {index for operation in builder.operations for index in operation.inputs}
    results = [index for operation in builder.operations for index in operation.outputs]
    outputs = [index for index in results if index not in read or rng.chance(0.12)]
    if rng.chance(0.12):
        builder.operands = list(map(_in_shared_memory, builder.operands))
    if _allows_unknown_shapes(builder) and rng.chance(0.08):
        for index in rng.pick((outputs, outputs, results, builder.inputs + results)):
            operand, is_input = builder.operands[index], index in builder.inputs
            builder.operands[index] = _with_unknown_shape(rng, operand, is_input=is_input)
    if rng.chance(0.1):
        builder.operations = rng.shuffled(builder.operations)
    has_float32 = any(operand.type is FLOAT32 for operand in builder.operands)
    return Model(builder.graph(rng.shuffled(outputs)), relaxed=settings.relaxed and has_float32)


def _in_shared_memory(operand: Operand) -> Operand:
    is_tensor = operand.value is not None and operand.type.is_tensor
    return operand._replace(storage=Storage.SHARED) if is_tensor else operand


def _allows_unknown_shapes(builder: RandomGraphBuilder) -> bool:
    names = {operation.name for operation in builder.operations}
    level = builder.settings.config.feature_level
    return level >= UNKNOWN_SHAPES_LEVEL and names.isdisjoint(NEED_KNOWN_SHAPES)


def _with_unknown_shape(rng: Rng, operand: Operand, *, is_input: bool) -> Operand:
    """Returns the operand with some of its dimensions left unknown, or even its rank."""
    if not operand.shape or operand.quantization.channel_scales:
        return operand
    if not is_input and rng.chance(0.2):
        return operand._replace(shape=None)
    return operand._replace(shape=tuple(size * rng.chance(0.3) for size in operand.shape))


@lru_cache(maxsize=4096)
def _readers(
    config: GeneratorConfig,
    is_wanted: bool,
    type_: OperandType,
    rank: int,
    is_empty: bool,
    kinds: Kinds,
) -> dict[OpType, float]:
    """Returns the weights of the operations of these kinds that can read such a tensor."""

    def can_read(name: str, main: OperandType) -> bool:
        op = OPERATIONS[name]
        if not issubclass(op, kinds):
            return False
        slot = getattr(op, op.lead, None)
        if not slot:
            return name in CONTROL_FLOW and not is_empty
        ranks = slot.nnapi_ranks if config.for_nnapi or slot.image else slot.ranks
        fits = main is type_ and rank in (ranks or (rank,)) and bool(rank or op.elementwise)
        return fits and not (is_empty and slot.empty is Empty.NEVER)

    weights = config.wanted if is_wanted else config.offered
    return {key: weight for key, weight in weights.items() if can_read(*key)}


def _grow(builder: RandomGraphBuilder, *, is_wanted: bool = False) -> None:
    """Adds one operation. With `is_wanted`, it is one of those that the config names."""
    rng, config = builder.rng, builder.settings.config
    weights = config.wanted if is_wanted else config.offered
    for _ in range(CONNECTED_TRIES if builder.readable else 0):
        parent = builder.readable[-1] if rng.chance(0.7) else rng.pick(builder.readable)
        with suppress(*UNFIT_DRAW):
            _add(builder, _draw_reader(builder, parent, is_wanted=is_wanted), parent)
            return
    # Each OpType gets several tries, or those that are hard to draw would be rare.
    for attempt in range(MAX_TRIES):
        if attempt % CONNECTED_TRIES == 0:
            op_type = rng.weighted(weights)
        with suppress(*UNFIT_DRAW):
            _add(builder, op_type, None)
            return
    raise RejectedDraw


def _transform(builder: RandomGraphBuilder, value: Value) -> Value:
    """Adds an operation that reads `value`, and returns a result that could take its place."""
    for _ in range(CONNECTED_TRIES):
        with suppress(*UNFIT_DRAW):
            return _add(builder, _draw_reader(builder, value), value, like_parent=True)[0]
    raise RejectedDraw


def _draw_reader(builder: RandomGraphBuilder, parent: Value, *, is_wanted: bool = False) -> OpType:
    rng, config = builder.rng, builder.settings.config
    is_fusing = parent.writer and rng.chance(FUSION_CHANCE)
    kinds = rng.pick(_fusable_after(parent.writer)) if is_fusing else (Op,)
    weights = _readers(config, is_wanted, parent.type, parent.rank, not parent.size, kinds)
    if not weights:
        raise RejectedDraw
    return rng.weighted(weights)


def _add(
    builder: RandomGraphBuilder, op_type: OpType, parent: Value | None, *, like_parent: bool = False
) -> list[Value]:
    name, main = op_type
    if name in CONTROL_FLOW:
        return CONTROL_FLOW[name](builder, parent, _transform)
    return add_random_operation(builder, OPERATIONS[name], main, parent, like_parent=like_parent)


@cache
def _fusable_after(writer: str) -> list[Kinds]:
    """Returns groups of the operations that a compiler may fuse with this one, its own kind first.

    An operation that fuses with no other kind gets groups of all operations, or it would mostly be
    followed by itself.
    """
    kind = OPERATIONS[writer]
    groups = [second for first, second in FUSABLE if issubclass(kind, first)]
    return [(kind,), *groups] if groups else [(kind,), (Op,), (Op,)]
