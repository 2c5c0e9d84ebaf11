"""Shrinks a failing case for as long as it fails in the same way. reducer.py explains how."""

from conformance.reduce.reducer import reduce_case
from conformance.reduce.repro import write_repro

__all__ = ["reduce_case", "write_repro"]
