"""Provides what an operation needs to draw a random use of itself, for `fuzz`."""
