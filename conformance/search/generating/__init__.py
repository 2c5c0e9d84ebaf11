"""Valid random cases, made from the operations' own definitions. See docs/generator.md."""

from conformance.search.generating.generator import generate
from conformance.search.generating.menu import EVERYTHING, Menu, Pair, pairs_of

__all__ = ["EVERYTHING", "Menu", "Pair", "generate", "pairs_of"]
