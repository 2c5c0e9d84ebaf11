"""Defines NNAPI's operations, a module for each family. Importing a family registers them."""

import importlib
import pkgutil

from conformance.ops.framework.arithmetic import Arithmetic, Context
from conformance.ops.framework.errors import InvalidModelError, NotKnownYet
from conformance.ops.framework.op import OPERATIONS, Op
from conformance.ops.framework.tensor import DYNAMIC, Tensor

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")

__all__ = [
    "DYNAMIC",
    "OPERATIONS",
    "Arithmetic",
    "Context",
    "InvalidModelError",
    "NotKnownYet",
    "Op",
    "Tensor",
]
