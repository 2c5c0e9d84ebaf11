"""Compares a target's outputs with the reference's, within error bounds or a fixed tolerance."""

from conformance.judge.difference import Difference, Element, compare
from conformance.judge.tolerance import EXACT, Tolerance, cts_tolerances
from conformance.judge.verdict import Verdict

__all__ = ["EXACT", "Difference", "Element", "Tolerance", "Verdict", "compare", "cts_tolerances"]
