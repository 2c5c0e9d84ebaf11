"""Generates valid random cases from the operations' own definitions. See docs/generator.md."""

from conformance.search.generating.config import Menu, Pair, pairs_of
from conformance.search.generating.random_case import generate

__all__ = ["Menu", "Pair", "generate", "pairs_of"]
