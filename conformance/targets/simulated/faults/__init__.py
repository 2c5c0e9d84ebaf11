"""Collects the planted faults by name. Each family of faults has a module of its own."""

from conformance.targets.simulated.faults import (
    data_movement,
    detection,
    elementwise,
    executions,
    graphs,
    images,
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

FAULTS: dict[str, KernelFault | ExecutionFault | ValidationFault] = {
    fault.name: fault for family in _FAMILIES for fault in family.FAULTS
}
