"""Parses the YAML of case files, expands their matrices and checks their keys."""
