"""Measures a set of cases by the planted faults that they catch, and by what they never use."""

from conformance.strength.score import Strength, measure_strength

__all__ = ["Strength", "measure_strength"]
