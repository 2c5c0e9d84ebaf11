"""Defines Op, the base class of every operation, and OPERATIONS, their registry."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any, ClassVar, NoReturn, Self, TypeVar, cast

import numpy as np

from conformance import limits
from conformance.model import (
    HIGHEST_RANK,
    LITERT_ONLY,
    Array,
    Operand,
    OperandType,
    Quantization,
    Shape,
    format_shape,
    shapes_agree,
)
from conformance.ops.framework.arithmetic import Arithmetic, Context
from conformance.ops.framework.errors import InvalidModelError, NotKnownYet
from conformance.ops.framework.nondeterminism import Nondeterminism, Unspecified
from conformance.ops.framework.params import DataLayout
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.signature import Signatures
from conformance.ops.framework.slots import NHWC_TO_NCHW, Output, Outputs, Slot, TensorSlot
from conformance.ops.framework.tensor import DYNAMIC, Region, Tensor
from conformance.ops.framework.types import SYMMETRIC_WEIGHTS, same
from conformance.ops.intervals.arithmetic import Bound, IntervalArithmetic
from conformance.ops.random.plan import Domain, RandomPlan

T = TypeVar("T")

OPERATIONS: dict[str, type["Op"]] = {}
"""Holds every operation by name. Defining a class with a name adds it."""


def for_each_output(returned: T | list[T]) -> list[T]:
    """Returns what an Op's method gave as a list, which it isn't for an only output."""
    return returned if isinstance(returned, list) else [returned]


class Op:
    """A subclass defines an operation, and an instance is one use of it with its operands.

    A definition has slots in NNAPI's order, `types`, `shapes` and `compute`. Validation, inference,
    named parameters, variations and the docs all come from those. The main type is the one that the
    operation computes in; each slot's type follows from it by a rule.

    A class without a `code` is one that NNAPI lacks. One with a code may take more on LiteRT than
    on NNAPI, and an instance made `for_nnapi` refuses that.
    """

    name: ClassVar[str]
    code: ClassVar[int | None]
    since: ClassVar[int]
    all_types: ClassVar[Sequence[OperandType]]
    input_slots: ClassVar[list[Slot[Any]]]
    output_slots: ClassVar[list[TensorSlot[Any]]]
    signatures: ClassVar[Signatures]
    nnapi_signatures: ClassVar[Signatures]
    lead: ClassVar[str]
    """Names the first slot for a tensor of the main type, if there is one."""

    types: ClassVar[Sequence[OperandType]] = ()
    """Lists the main types that the operation supports: on NNAPI, if that has it."""
    litert_types: ClassVar[Sequence[OperandType]] = ()
    """Lists further main types of one of NNAPI's operations, which NNAPI lacks for it."""
    late_types: ClassVar[Mapping[OperandType, int]] = {}
    """Gives the feature level of each main type that came later than both operation and type."""
    may_end_before: ClassVar[Sequence[str]] = ()
    """Names the slots before which a shorter signature stops."""
    monotone: ClassVar[bool] = False
    """Says that no result ever falls as an input of the main type rises, as when data is moved."""
    is_dot_product: ClassVar[bool] = False
    """Says that each result is one sum of products, so that its error statistics can be judged."""
    elementwise: ClassVar[bool] = False
    """Says that each result depends only on the inputs at its position, so any layout works."""
    domains: ClassVar[Mapping[str, Domain]] = {}
    """Gives, by slot, the range in which random values must lie."""

    region: Region = ()
    """Says, of a part of a large use, which region of the `whole` result it gives."""
    _whole: "Op | None" = None

    def __init_subclass__(cls, name: str = "", code: int | None = None, since: int = 1) -> None:
        # Dictionaries keep their order, so an overriding slot stays in its base's place.
        members = {
            key: value for base in reversed(cls.__mro__) for key, value in vars(base).items()
        }
        slots = [member for member in members.values() if isinstance(member, Slot)]
        cls.input_slots = [slot for slot in slots if not isinstance(slot, Output | Outputs)]
        cls.output_slots = [slot for slot in slots if isinstance(slot, Output | Outputs)]
        more_types = () if code is None else cls.litert_types
        cls.all_types = tuple(dict.fromkeys((*cls.types, *more_types)))
        cls.signatures, cls.nnapi_signatures = Signatures(cls), Signatures(cls, for_nnapi=True)
        tensors = (slot for slot in cls.input_slots if isinstance(slot, TensorSlot))
        cls.lead = next((slot.name for slot in tensors if slot.types is same), "")
        if name:
            cls.name, cls.code, cls.since = name, code, LITERT_ONLY if code is None else since
            OPERATIONS[name] = cls

    # A definition overrides these.

    def shapes(self) -> Shape | list[Shape]:
        """Checks the operation's rules, and returns each output's shape. Images are NHWC here."""
        raise NotImplementedError

    def compute(self, math: Arithmetic) -> Array | list[Array]:
        """Computes the results. This kernel isn't called if every output is empty.

        Floats in a result are real numbers, which are then rounded to the output's type. Integers
        are stored as they are.
        """
        raise NotImplementedError

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        """Returns what a correct driver may give, by default from the kernel run on intervals."""
        if self.is_exact and (self.monotone or all(t.is_certain for t in self.input_tensors)):
            return math.at_ends(self)
        results = self.compute(math)
        return [*results] if isinstance(results, list) else results

    @property
    def is_exact(self) -> bool:
        """Says whether nothing is rounded, because the operation moves, selects or counts."""
        return False

    @property
    def is_dynamic_range(self) -> bool:
        """Says whether floats meet quantized weights, so that a driver may quantize them too."""
        has_weights = any(tensor.type in SYMMETRIC_WEIGHTS for tensor in self.input_tensors)
        return has_weights and self.main_type.is_float and self.main_type in self.types

    @property
    def takes_blocks(self) -> bool:
        """Says whether its quantized input may have a scale for each block."""
        return False

    def where_unspecified(self, result: Array) -> Array | None:
        """Marks the elements of the first output that have no right value, if any can lack one."""
        return None

    def nondeterminism(self, results: Sequence[Array]) -> Mapping[int, Nondeterminism]:
        """Returns, by position, the outputs that NNAPI doesn't fix value by value."""
        where = self.where_unspecified(results[0])
        return {0: Unspecified(where)} if where is not None and where.any() else {}

    @property
    def independent_axes(self) -> Sequence[int]:
        """Lists the result's axes along which a large use can be computed in parts."""
        return range(len(self.shapes())) if self.elementwise else ()

    @property
    def working_bytes(self) -> int:
        """Estimates the memory that the bounds take on the way, for each element of the tensors."""
        return 128

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        """Returns what a region of the result needs of an input. Images are NHWC here."""
        return tensor.cut_as_broadcast(region)

    def check_nnapi(self) -> None:
        """Checks the rules that only NNAPI has, apart from those that the slots state."""

    def level_for_arguments(self) -> int:
        """Returns the feature level that this use needs for its ranks or its quantization."""
        return 1

    def lowest_output_scale(self) -> float:
        """Returns the value that a quantized output's scale must exceed on NNAPI."""
        return 0.0

    def shared_quantization(self) -> Iterator[tuple[Operand, Operand]]:
        """Yields the pairs of operands that must have the same quantization."""
        for slot in (*self.input_slots, *self.output_slots):
            if isinstance(slot, TensorSlot) and isinstance(slot.quantization, Like):
                source = self.operands[slot.quantization.slot][0].operand
                yield from ((source, tensor.operand) for tensor in self.operands.get(slot.name, ()))

    def usual_output_count(self) -> int:
        """Returns the number of outputs for a case that names none."""
        names = [slot.name for slot in self.output_slots]
        return next((i for i, name in enumerate(names) if name in self.may_end_before), len(names))

    def usual_output(
        self, index: int, count: int, declared: OperandType | None
    ) -> tuple[OperandType, Quantization | None]:
        """Returns an output's type, and its quantization where a rule fixes that."""
        slot = self.signatures.output_slot(index, count)
        assert isinstance(slot, TensorSlot)
        type_ = slot.types(self.main_type)[0] if declared is None else declared
        return type_, slot.required_quantization(self, type_)

    @classmethod
    def is_signature(cls, operand_counts: Mapping[str, int]) -> bool:
        """Says whether this combination of conditional slots is allowed."""
        return True

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        """Draws what the slots can't draw alone for a random use. A refused draw is redone."""

    # A definition may call these.

    def refuse(self, slot: str, rule: str, actual: object, shape: Shape = ()) -> NoReturn:
        """Raises InvalidModelError, as in `refuse("bias", "must have 8 elements", 3)`."""
        tensors = self.operands.get(slot, ())
        name = tensors[0].operand.name if len(tensors) == 1 else slot
        label = slot if name == slot or name.endswith(f".{slot}") else f"{slot} ({name})"
        message = f"{self.name}: {label} {rule}, not {actual}"
        raise InvalidModelError(message, slot=slot, shape=shape)

    def require(self, condition: object, slot: str, rule: str, actual: object) -> None:
        if not condition:
            self.refuse(slot, rule, actual)

    def require_shape(self, slot: str, shape: Shape) -> None:
        """Refuses a slot of any other shape, NHWC for an image. An omitted operand passes."""
        is_image = getattr(type(self), slot).image
        for tensor in [getattr(self, slot)] if is_image else self.operands.get(slot, ()):
            if not tensor.omitted and tensor.shape != shape:
                rule = f"must have shape {format_shape(shape)}"
                self.refuse(slot, rule, format_shape(tensor.shape), () if is_image else shape)

    def quotient(self, slot: str, size: int, divisor: int, rule: str) -> int:
        """Divides a size exactly, or refuses the slot that gives the divisor."""
        self.require(size % divisor == 0, slot, f"{rule}, {size}", divisor)
        return size // divisor

    def or_rank_0(self, shape: Shape) -> Shape:
        """Returns a result's shape. With no dimension it is [1], unless declared with rank 0."""
        return shape or (() if self.results[0][1].operand.shape == () else (1,))

    def has(self, slot: str) -> bool:
        """Says whether the signature in use has this slot."""
        return slot in self.operands

    def has_one_scale(self, *tensors: Tensor) -> bool:
        """Says whether values can move between these tensors without being requantized."""
        return not self.main_type.is_quantized or len({t.quantization for t in tensors}) == 1

    # The reference calls these.

    def __init__(
        self,
        inputs: Sequence[Tensor],
        outputs: Sequence[Tensor] | None = None,
        *,
        for_nnapi: bool = False,
    ) -> None:
        """Matches the tensors to a signature. Without outputs, only the `usual_` methods work."""
        if for_nnapi and self.code is None:
            raise InvalidModelError(f"NNAPI has no {self.name}")
        self.for_nnapi = for_nnapi
        signatures = self.nnapi_signatures if for_nnapi else self.signatures
        match = signatures.match_inputs(tuple([tensor.type for tensor in inputs]))
        self.input_tensors = inputs
        self.main_type = match.main_type
        self.signature_level = max(self.since, match.feature_level)
        self.operands = {slot.name: inputs[start:stop] for slot, _, start, stop in match.spans}
        self.given_inputs = [slot for slot, _, _, _ in match.spans]
        self.results: list[tuple[Slot[Any], Tensor]] = []
        if outputs is not None:
            types = tuple([tensor.type for tensor in outputs])
            match = signatures.match_outputs(types, self.main_type)
            self.signature_level = max(self.signature_level, match.feature_level)
            for slot, _, start, stop in match.spans:
                self.operands[slot.name] = outputs[start:stop]
                self.results += [(slot, tensor) for tensor in outputs[start:stop]]

    def with_inputs(self, inputs: Sequence[Tensor]) -> Self:
        """Returns the same use of the operation with other tensors as its inputs."""
        op = type(self)(inputs, [output for _, output in self.results])
        return op._placed(self._whole, self.region, self.shapes) if self._whole else op

    def part(self, region: Region, shape: Shape) -> Self:
        """Returns a use of the operation that gives only this region of the result."""
        inputs = []
        for slot in self.given_inputs:
            for tensor in self.operands[slot.name]:
                part = tensor
                if isinstance(slot, TensorSlot) and not tensor.omitted:
                    part = self.cut_input(slot.name, slot.view(self, tensor), region)
                    part = part.transposed(NHWC_TO_NCHW) if slot.image and self.is_nchw else part
                inputs.append(part)
        return self.with_inputs(inputs)._placed(self, region, lambda: shape)

    def _placed(self, whole: "Op", region: Region, shapes: object) -> Self:
        vars(self).update(_whole=whole, region=region, shapes=shapes)
        return self

    @property
    def whole(self) -> Self:
        """Returns the use of which this is a part, or else itself."""
        return cast(Self, self._whole or self)

    @classmethod
    def type_level(cls, main: OperandType) -> int:
        """Returns the first feature level that has this operation with this main type."""
        if cls.types and main not in cls.types:
            return LITERT_ONLY
        return max(cls.since, main.feature_level, cls.late_types.get(main, 1))

    @property
    def is_nchw(self) -> bool:
        return getattr(self, "layout", None) is DataLayout.NCHW

    @property
    def deciding_inputs(self) -> Sequence[Tensor]:
        """Lists the inputs that leave every result unspecified if they are unspecified."""
        return self.input_tensors

    def check_quantization(self) -> None:
        for slot in (*self.input_slots, *self.output_slots):
            if isinstance(slot, TensorSlot):
                for tensor in self.operands.get(slot.name, ()):
                    if not (tensor.omitted or tensor.type.is_float):
                        slot.check_quantization(self, tensor)
        result, output = self.results[0]
        is_limited = self.for_nnapi and output.type.is_quantized
        if is_limited and 0 < output.scale <= (lowest := self.lowest_output_scale()):
            self.refuse(result.name, f"must have a scale above {lowest:.8g}", f"{output.scale:.8g}")

    def infer(self) -> list[Shape]:
        """Checks every rule that can be checked yet, and returns the outputs' real shapes."""
        for slot in self.given_inputs:
            for tensor in self.operands[slot.name]:
                is_spared = slot.is_omittable_on_litert and not self.for_nnapi
                if tensor.omitted and not (slot.omittable or is_spared):
                    self.refuse(slot.name, "must have a value", "be omitted")
        deferred = False
        for slot in self.given_inputs:
            try:
                slot.check(self, self.operands[slot.name])
            except NotKnownYet:
                deferred = True
        if self.for_nnapi:
            try:
                self.check_nnapi()
            except NotKnownYet:
                deferred = True
        shapes: list[Shape] = for_each_output(self.shapes())
        if deferred:
            raise NotKnownYet
        if len(shapes) != len(self.results):
            rule = f"the number of outputs must be {len(shapes)} with these parameters"
            raise InvalidModelError(f"{self.name}: {rule}, not {len(self.results)}")
        return [
            self._fit(*result, shape) for result, shape in zip(self.results, shapes, strict=True)
        ]

    def _fit(self, slot: Slot[Any], output: Tensor, shape: Shape) -> Shape:
        if slot.image and self.is_nchw:
            shape = tuple(shape[axis] for axis in NHWC_TO_NCHW)
        if len(shape) > HIGHEST_RANK:
            subject = f"{self.name}: a result of rank {len(shape)}"
            raise limits.LimitError(f"{subject} is past the limit of {HIGHEST_RANK} dimensions")
        if 0 in shape:  # It takes no memory, but numpy still multiplies its other dimensions.
            subject = f"one slice of {self.name}'s empty result"
            limits.CASE_BYTES.check(prod(filter(None, shape)), subject)
        declared = output.operand.shape
        known = shape
        if DYNAMIC in shape and declared is not None and len(declared) == len(shape):
            known = tuple(d if s == DYNAMIC else s for d, s in zip(declared, shape, strict=True))
        if not shapes_agree(declared, known):
            self.refuse(slot.name, f"must have shape {format_shape(shape)}", format_shape(declared))
        return shape

    def evaluate(self, context: Context, shapes: Sequence[Shape]) -> list[Array]:
        """Runs the kernel and rounds its results to their types. `shapes` come from `infer`."""
        if all(0 in shape for shape in shapes):
            return [
                np.empty([max(size, 0) for size in shape], output.type.dtype)
                for shape, (_, output) in zip(shapes, self.results, strict=True)
            ]
        return self.stored_results(context.math)

    def stored_results(self, math: Arithmetic) -> list[Array]:
        computed: list[Array] = for_each_output(self.compute(math))
        stored = []
        for (slot, output), values in zip(self.results, computed, strict=True):
            if slot.image and self.is_nchw:
                values = values.transpose(NHWC_TO_NCHW)
            stored.append(math.store(np.asarray(values), output.operand))
        return stored
