"""Says which operations and types random cases may contain, and how often each is drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from conformance.errors import UsageError
from conformance.model import LITERT_ONLY, Model, OperandType
from conformance.ops import OPERATIONS, Op
from conformance.ops.framework.params import Param
from conformance.ops.framework.types import FLOAT32
from conformance.ops.random.rng import stream_key
from conformance.runtimes.litert import NOT_IN_LITERT
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL

OpType: TypeAlias = tuple[str, OperandType]
"""An OpType is an operation's name and its main type. IF and WHILE always count as float32."""

FAVOURED_FACTOR = 4
CONTROL_FLOW_WEIGHT = 4
WEIGHT_WITHOUT_PARAMS = 3
MOST_PARAMS_COUNTED = 4


@dataclass(frozen=True)
class GeneratorConfig:
    """A GeneratorConfig holds the choices that a caller makes about random cases.

    The limits on the number of operations apply to the main graph. A `favoured` OpType is drawn
    more often, and an `avoided` one only where nothing else will do.
    """

    operations: tuple[str, ...] = ()  # A case must contain one of these, and may contain others.
    feature_level: int = NEWEST_FEATURE_LEVEL
    fewest_operations: int = 1
    most_operations: int = 20
    favoured: frozenset[OpType] = frozenset()
    avoided: frozenset[OpType] = frozenset()

    @classmethod
    def exactly(cls, count: int, *operations: str) -> "GeneratorConfig":
        """Returns a config for graphs of exactly `count` operations."""
        return cls(operations, fewest_operations=count, most_operations=count)

    @property
    def for_nnapi(self) -> bool:
        return self.feature_level < LITERT_ONLY

    @cached_property
    def digest(self) -> str:
        """A short hash of the config, which becomes part of its cases' ids."""
        sizes = self.feature_level, self.fewest_operations, self.most_operations
        names = sorted(self.operations), sorted(self.favoured), sorted(self.avoided)
        return f"{stream_key(*sizes, *names):016x}"[:6]

    @cached_property
    def offered(self) -> dict[OpType, float]:
        """The weight of each OpType that a case may contain."""
        return self._weights(list(OPERATIONS))

    @cached_property
    def wanted(self) -> dict[OpType, float]:
        """The weight of each OpType of the named operations, of which a case must contain one."""
        wanted = self._weights(list(self.operations or OPERATIONS))
        if not wanted:
            raise UsageError(self.lack_of(self.operations))
        return wanted

    def lack_of(self, operations: Sequence[str]) -> str:
        """Says why the runtime, at this feature level, offers none of these operations."""
        names = ", ".join(operations)
        if not self.for_nnapi:
            return f"LiteRT has no {names}"
        if all(OPERATIONS[name].code is None for name in operations):
            return f"NNAPI has no {names}"
        return f"feature level {self.feature_level} is too low for {names}"

    def _weights(self, names: list[str]) -> dict[OpType, float]:
        weights = {}
        for name in sorted(names):
            op = OPERATIONS[name]
            if not self.for_nnapi and name in NOT_IN_LITERT:
                continue
            for main in op.all_types or (FLOAT32,):
                factor = FAVOURED_FACTOR if (name, main) in self.favoured else 1
                if op.type_level(main) <= self.feature_level:
                    weights[name, main] = _base_weight(op, for_nnapi=self.for_nnapi) * factor
        preferred = {key: weight for key, weight in weights.items() if key not in self.avoided}
        return preferred or weights


DEFAULT_CONFIG = GeneratorConfig()


def _base_weight(op: type[Op], *, for_nnapi: bool) -> float:
    """Returns the weight of each of an operation's main types.

    It is higher for more parameters, and for dot products, for which drivers have many fast paths.
    By the square root, an operation with four times as many types is drawn only twice as often.
    """
    if not op.types:  # Only IF and WHILE have no main type.
        return CONTROL_FLOW_WEIGHT
    params = sum(isinstance(slot, Param) and slot.is_in_nnapi for slot in op.input_slots)
    emphasis = 2 if op.is_dot_product else 1
    weight = WEIGHT_WITHOUT_PARAMS + min(params, MOST_PARAMS_COUNTED)
    return emphasis * weight / math.sqrt(len(op.types if for_nnapi else op.all_types))


def op_types_of(model: Model) -> set[OpType]:
    """Returns the OpType of every operation in a model, including those in subgraphs."""
    return {
        (name, OPERATIONS[name].signatures.match_inputs(types).main_type)
        for graph in model.graphs
        for name, inputs, _, _ in graph.operations
        for types in [tuple(graph.operands[index].type for index in inputs)]
    }
