"""Shrinks a failing case for as long as it fails in the same way. reducer.py explains how."""

from conformance.reduce.reducer import Reduction, reduce_case
from conformance.reduce.repro import reduce_into, write_repro

__all__ = ["Reduction", "reduce_case", "reduce_into", "write_repro"]
