"""Builds and edits a model's graphs in code, from named arguments."""
