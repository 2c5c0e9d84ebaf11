"""Evaluates one case on one target."""
