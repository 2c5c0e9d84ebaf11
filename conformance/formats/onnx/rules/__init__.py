"""Holds a conversion rule for each ONNX operator. Importing a module registers its rules."""

import importlib
import pkgutil

from conformance.formats.onnx.rules.registry import RULES, apply_rule

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")

__all__ = ["RULES", "apply_rule"]
