"""Converts a TFLite model to NNAPI graphs, one for each node. Start with `importer.py`."""
