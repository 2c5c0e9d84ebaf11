"""Finds the layers of a user's model that an accelerator gets wrong. See docs/check.md.

For each target, a `LayerSearch` picks `Segment`s of the model, and a `SegmentRunner` runs them.
"""

from conformance.check.check import Check, ModelFile, check_model_file

__all__ = ["Check", "ModelFile", "check_model_file"]
