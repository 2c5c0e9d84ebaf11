"""Shrinks a failing case for as long as it fails in the same way. reducer.py explains how."""

from conformance.reduce.reducer import DATA, STRUCTURE_AND_SIZES, Failure, Reducer

__all__ = ["DATA", "STRUCTURE_AND_SIZES", "Failure", "Reducer"]
