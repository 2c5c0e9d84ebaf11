"""Decides whether a user's model is right on a target, and if not, why. See docs/check.md.

A `ModelFile` gives the calls to check. For each call and target, a `CallCheck` gathers the
evidence, and verdict.py turns that into the target's entry in model.json.
"""

from conformance.check.check import Check, check_model_file
from conformance.check.model_file import ModelFile
from conformance.check.outputs import MaxError

__all__ = ["Check", "MaxError", "ModelFile", "check_model_file"]
