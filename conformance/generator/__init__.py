"""Generates valid random cases from the operations' own definitions. See docs/generator.md."""

from conformance.generator.config import GeneratorConfig, OpType, op_types_of
from conformance.generator.random_case import generate

__all__ = ["GeneratorConfig", "OpType", "generate", "op_types_of"]
