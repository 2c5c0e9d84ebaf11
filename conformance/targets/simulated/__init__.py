"""A simulated driver runs models on the host, either correctly or with planted faults."""

from conformance.targets.simulated.correct import HONEST_FORMS
from conformance.targets.simulated.faults import FAULTS
from conformance.targets.simulated.target import FORMS, SimulatedTarget

__all__ = ["FAULTS", "FORMS", "HONEST_FORMS", "SimulatedTarget"]
