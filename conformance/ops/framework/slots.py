"""Defines slots, the named places in an operation's operand list, for tensors and subgraphs.

A slot is a descriptor. On the class it describes operands; on an instance it reads as the tensor or
value that they hold. `params.py` has the slots for parameters.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Generic, NamedTuple, Self, TypeAlias, TypeVar, overload

from conformance.model import LITERT_ONLY, Graph, OperandType, Quantization, format_shape
from conformance.ops.framework.quantization import QuantizationRule, free
from conformance.ops.framework.tensor import Tensor
from conformance.ops.framework.types import BIASES, TypeRule, only, same
from conformance.phrases import one_of

if TYPE_CHECKING:
    from conformance.ops.framework.op import Op

V = TypeVar("V")

NCHW_TO_NHWC = (0, 2, 3, 1)
NHWC_TO_NCHW = (0, 3, 1, 2)
UP_TO_4 = (1, 2, 3, 4)

# A bias's scale is a float32 product, which tools round in different ways.
BIAS_SCALE_TOLERANCE = 1e-6


class Part(NamedTuple):
    """A Part is one operand of a slot. Its label tells it from the others, as in stride.width."""

    types: TypeRule
    label: str = ""
    litert_types: TypeRule = only()

    def all_types(self, main: OperandType) -> tuple[OperandType, ...]:
        """Returns the types that it may have on any runtime."""
        return tuple(dict.fromkeys((*self.types(main), *self.litert_types(main))))


Form: TypeAlias = tuple[Part, ...]
"""A Form is one way to give a slot as operands. Padding has two: one code, or four sides."""


class Empty(Enum):
    """Says which dimensions of an input NNAPI allows to be zero."""

    NEVER = auto()
    BATCH = auto()
    ANY = auto()


class Slot(Generic[V]):
    """A Slot came with feature level `since`. A `conditional` one is in only some signatures."""

    name: str
    forms: tuple[Form, ...]
    variadic = False
    omittable = False
    is_omittable_on_litert = False
    takes_tensor = True
    image = False
    main_types: Mapping[OperandType, OperandType] = {}
    """Maps this slot's type to the main type, for an operation with no input of that type."""

    def __init__(self, *forms: Form, since: int = 1, conditional: bool = False) -> None:
        self.forms = forms
        self.since = since
        self.conditional = conditional

    @property
    def is_in_nnapi(self) -> bool:
        return self.since < LITERT_ONLY

    def __set_name__(self, _owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, op: None, _owner: type) -> Self: ...
    @overload
    def __get__(self, op: Op, _owner: type) -> V: ...
    def __get__(self, op: Op | None, _owner: type) -> Self | V:
        if op is None:
            return self
        value = op.__dict__[self.name] = self.read(op, op.operands.get(self.name, ()))
        return value

    def read(self, op: Op, tensors: Sequence[Tensor]) -> V:
        """Returns the slot's value. `tensors` is empty if the signature leaves the slot out."""
        raise NotImplementedError

    def check(self, op: Op, tensors: Sequence[Tensor]) -> None:
        """Checks the rules that concern this slot alone."""
        getattr(op, self.name)


class TensorSlot(Slot[V]):
    """A TensorSlot holds tensors. An `image` follows `layout`, but always reads as NHWC.

    `rank` binds every runtime, and `nnapi_rank` only NNAPI. Likewise `nnapi_quantization` is just
    the default on LiteRT. `litert_types` are further types, which NNAPI lacks. Rank 0 needs
    `rank_0`, unless the operation is element-wise.
    """

    def __init__(
        self,
        type: OperandType | TypeRule = same,
        *,
        rank: int | tuple[int, ...] = (),
        nnapi_rank: tuple[int, ...] = (),
        rank_0: bool = False,
        litert_types: TypeRule = only(),  # noqa: B008
        quantization: QuantizationRule = free,
        nnapi_quantization: QuantizationRule | None = None,
        empty: Empty = Empty.NEVER,
        image: bool = False,
        channel_dim: int | None = None,
        since: int = 1,
        conditional: bool = False,
    ) -> None:
        self.types = only(type) if isinstance(type, OperandType) else type
        self.part = Part(self.types, litert_types=litert_types)
        super().__init__((self.part,), since=since, conditional=conditional)
        self.ranks = (rank,) if isinstance(rank, int) else rank or (4,) * image
        self.nnapi_ranks = nnapi_rank or self.ranks
        self.rank_0 = rank_0 or 0 in self.ranks
        self.quantization = nnapi_quantization or quantization
        self.is_free_on_litert = nnapi_quantization is not None
        self.empty = empty
        self.image = image
        self.channel_dim = channel_dim

    def view(self, op: Op, tensor: Tensor) -> Tensor:
        return tensor.transposed(NCHW_TO_NHWC) if self.image and op.is_nchw else tensor

    def required_quantization(self, op: Op, type_: OperandType) -> Quantization | None:
        is_bias = type_ in BIASES and op.main_type.is_quantized
        return self.quantization(op) if type_.is_quantized or is_bias else None

    def check_quantization(self, op: Op, tensor: Tensor) -> None:
        actual = tensor.quantization
        if actual.channel_scales and self.channel_dim not in (None, actual.channel_dim):
            op.refuse(self.name, f"must have channel_dim {self.channel_dim}", actual.channel_dim)
        if actual.block_size and not op.takes_blocks:
            op.refuse(self.name, "must have one scale, or one for each channel", actual)
        if self.is_free_on_litert and not op.for_nnapi:
            return
        required = self.required_quantization(op, tensor.type)
        if required is None or required == actual:
            return
        if tensor.type not in BIASES or not math.isclose(
            required.scale, actual.scale, rel_tol=BIAS_SCALE_TOLERANCE
        ):
            op.refuse(self.name, f"must have {required}", actual)

    def check(self, op: Op, tensors: Sequence[Tensor]) -> None:
        ranks = self.nnapi_ranks if op.for_nnapi else self.ranks
        for tensor in tensors:
            if tensor.omitted:
                continue
            shape = tensor.known_shape
            stated = tensor.operand.shape if shape is None else shape
            if ranks and stated is not None and len(stated) not in ranks:
                op.refuse(self.name, f"must have rank {one_of(ranks)}", format_shape(stated))
            if self.image and stated is not None and len(stated) != 4 and op.is_nchw:
                op.refuse(self.name, "must have rank 4 in NCHW", format_shape(stated))
            if stated == () and tensor.type.is_tensor and not (self.rank_0 or op.elementwise):
                op.refuse(self.name, "must have at least one dimension", "rank 0")
            if shape and 0 in shape and self.empty is not Empty.ANY:
                if self.empty is Empty.NEVER:
                    op.refuse(self.name, "must hold at least one element", format_shape(shape))
                if 0 in shape[1:]:
                    op.refuse(self.name, "may be empty only in its batches", format_shape(shape))


class Input(TensorSlot[Tensor]):
    def read(self, op: Op, tensors: Sequence[Tensor]) -> Tensor:
        return self.view(op, tensors[0])


class Bias(Input):
    """Holds a layer's bias. LiteRT lets a case omit it, if that says so."""

    is_omittable_on_litert = True


class OptionalInput(TensorSlot[Tensor | None]):
    """Reads as None where the operand is omitted, or the signature ends before it."""

    omittable = True

    def read(self, op: Op, tensors: Sequence[Tensor]) -> Tensor | None:
        return self.view(op, tensors[0]) if tensors and not tensors[0].omitted else None


class Inputs(TensorSlot[Sequence[Tensor]]):
    """Holds any number of tensors, from `fewest` up."""

    variadic = True
    fewest = 1

    def read(self, op: Op, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
        return tensors


class Output(Input):
    """Reads as a tensor with a type and a quantization, but no data."""


class Outputs(Inputs):
    """Holds as many results as the model asks for. `Op.shapes` says how many are right."""


class Subgraph(Slot[Graph]):
    def __init__(self) -> None:
        super().__init__((Part(only(OperandType.MODEL)),))

    def read(self, op: Op, tensors: Sequence[Tensor]) -> Graph:
        graph = tensors[0].operand.subgraph
        if graph is None:
            op.refuse(self.name, "must name a subgraph", "a variable")
        return graph
