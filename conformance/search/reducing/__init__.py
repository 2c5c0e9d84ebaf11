"""Shrinks a failing case while the same kind of failure stays. See docs/search.md."""

from conformance.search.reducing.reducer import Reduction, reduce_case
from conformance.search.reducing.repro import reduce_into, write_repro

__all__ = ["Reduction", "reduce_case", "reduce_into", "write_repro"]
