"""Holds the simulated drivers, which run models on the host, correctly or with planted faults."""

from conformance.targets.simulated.correct import CORRECT_DRIVERS
from conformance.targets.simulated.faults import FAULTS
from conformance.targets.simulated.target import DRIVER_NAMES, SimulatedTarget

__all__ = ["CORRECT_DRIVERS", "DRIVER_NAMES", "FAULTS", "SimulatedTarget"]
