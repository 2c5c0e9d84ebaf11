"""LiteRT's back ends on the host, as targets. This needs the `litert` extra."""

from conformance.targets.litert.target import open_litert

__all__ = ["open_litert"]
