"""Writes a case as one standalone NNAPI program in C, for a vendor to build with the NDK."""

from conformance.formats.c_program.program import MODES, c_program

__all__ = ["MODES", "c_program"]
