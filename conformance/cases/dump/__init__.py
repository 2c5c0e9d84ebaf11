"""Writes Cases back as YAML case files."""
