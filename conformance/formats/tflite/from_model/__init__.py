"""Converts an NNAPI model to a TFLite file. Start with `exporter.py`."""
