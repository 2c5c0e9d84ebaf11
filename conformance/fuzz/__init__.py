"""Runs random cases on targets, for a number of cases or of minutes. See docs/fuzz.md."""

from conformance.fuzz.fuzzer import fuzz

__all__ = ["fuzz"]
