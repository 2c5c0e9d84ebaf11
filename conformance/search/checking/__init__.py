"""Finds the layers of a user's model that an accelerator gets wrong. See docs/check.md.

For each target, an `Examination` picks `Stretch`es of the model, and `Trials` runs them.
"""

from conformance.search.checking.examination import Examination
from conformance.search.checking.loading import UsersModel
from conformance.search.checking.options import CheckOptions
from conformance.search.checking.running import Check, check_network

__all__ = ["Check", "CheckOptions", "Examination", "UsersModel", "check_network"]
