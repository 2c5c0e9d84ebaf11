"""The NNAPI form of each operator. Importing a family adds its operators to the table."""

import importlib
import pkgutil

from conformance.formats.onnx.mappings.table import MAPPINGS

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")

__all__ = ["MAPPINGS"]
