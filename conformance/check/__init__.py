"""Finds the layers of a user's model that an accelerator gets wrong. See docs/check.md.

For each target, a `LayerSearch` picks `Segment`s of the model, and a `SegmentRunner` runs them.
"""

from conformance.check.calls import Call
from conformance.check.check import Check, check_model_file
from conformance.check.model_file import ModelFile

__all__ = ["Call", "Check", "ModelFile", "check_model_file"]
