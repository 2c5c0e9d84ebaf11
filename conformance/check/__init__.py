"""Finds the layers of a user's model that an accelerator gets wrong. See docs/check.md.

For each target, an `LayerSearch` picks `Stretch`es of the model, and `Trials` runs them.
"""

from conformance.check.check import Check, ModelFile, check_network
from conformance.check.search import LayerSearch
from conformance.check.segment_runner import CheckOptions

__all__ = ["Check", "CheckOptions", "LayerSearch", "ModelFile", "check_network"]
