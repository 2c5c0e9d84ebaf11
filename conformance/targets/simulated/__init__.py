"""Holds the simulated drivers, which run models on the host, correctly or with planted faults."""

from conformance.targets.simulated.correct import CORRECT_DRIVERS
from conformance.targets.simulated.faults import ALL_FAULTS, FAULTS, LITERT_FAULTS
from conformance.targets.simulated.target import DRIVER_NAMES, SimulatedTarget

__all__ = [
    "ALL_FAULTS",
    "CORRECT_DRIVERS",
    "DRIVER_NAMES",
    "FAULTS",
    "LITERT_FAULTS",
    "SimulatedTarget",
]
