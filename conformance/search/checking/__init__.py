"""Finds the layers of a user's model that an accelerator gets wrong.

    loading -> `Network` -> examination, which picks `Stretch`es -> trials, on one target

`running` does that for each target, writes the run folder, and has the first fault reduced.
"""

from conformance.search.checking.examination import Examination
from conformance.search.checking.options import CheckOptions
from conformance.search.checking.running import Check, check_network

__all__ = ["Check", "CheckOptions", "Examination", "check_network"]
