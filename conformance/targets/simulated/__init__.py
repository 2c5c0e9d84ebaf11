"""A software driver on the host: honest, or with a planted fault."""

from conformance.targets.simulated.faults import FAULTS
from conformance.targets.simulated.honest import HONEST_FORMS
from conformance.targets.simulated.target import FORMS, SimulatedTarget

__all__ = ["FAULTS", "FORMS", "HONEST_FORMS", "SimulatedTarget"]
