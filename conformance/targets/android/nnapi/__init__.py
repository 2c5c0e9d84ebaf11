"""Holds the NNAPI backend, which is all that the Android code knows of NNAPI."""
