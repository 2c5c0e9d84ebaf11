"""Searches through cases: for the planted faults that they catch, and for what they leave out."""

from conformance.strength.score import Strength, measure_strength

__all__ = ["Strength", "measure_strength"]
