"""Planted faults, one module for each family."""

from conformance.targets.simulated.faults import (
    convolutions,
    detection,
    elementwise,
    executions,
    graphs,
    invalid,
    memory,
    moving,
    pools,
    precision,
    quantization,
    recurrent,
    rows,
    sizes,
)
from conformance.targets.simulated.faults.fault import Fault, Mishandling, Oversight

_FAMILIES = (
    convolutions,
    pools,
    elementwise,
    rows,
    moving,
    detection,
    recurrent,
    quantization,
    precision,
    sizes,
    graphs,
    memory,
    executions,
    invalid,
)

FAULTS: dict[str, Fault | Mishandling | Oversight] = {
    fault.name: fault for family in _FAMILIES for fault in family.FAULTS
}
