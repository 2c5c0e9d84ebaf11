"""Runs LiteRT in a process of its own, for importing models and for the `litert` targets."""
