"""Collects the planted faults by name. Each family of faults has a module of its own."""

from typing import TypeAlias

from conformance.targets.simulated.faults import (
    data_movement,
    detection,
    elementwise,
    executions,
    graphs,
    images,
    litert_arithmetic,
    litert_moves,
    litert_types,
    precision,
    quantization,
    recurrent,
    reductions,
    sizes,
    validation,
)
from conformance.targets.simulated.faults.fault import ExecutionFault, KernelFault, ValidationFault

_FAMILIES = (
    images,
    elementwise,
    reductions,
    data_movement,
    detection,
    recurrent,
    quantization,
    precision,
    sizes,
    graphs,
    executions,
    validation,
)
_LITERT_FAMILIES = (litert_arithmetic, litert_moves, litert_types)

Faults: TypeAlias = dict[str, KernelFault | ExecutionFault | ValidationFault]
FAULTS: Faults = {fault.name: fault for family in _FAMILIES for fault in family.FAULTS}
LITERT_FAULTS: Faults = {each.name: each for family in _LITERT_FAMILIES for each in family.FAULTS}
"""These lie in operations and types that NNAPI lacks."""
ALL_FAULTS = FAULTS | LITERT_FAULTS
