"""Defines the operations, a module for each family. Importing this package registers them.

It also offers the names in the methods of every operation, which the families import from here.
"""

import importlib
import pkgutil

from conformance.ops.framework.arithmetic import Arithmetic, Context, Reals
from conformance.ops.framework.errors import InvalidModelError, NotKnownYet
from conformance.ops.framework.op import OPERATIONS, Op
from conformance.ops.framework.tensor import DYNAMIC, Tensor
from conformance.ops.intervals.arithmetic import Bound, IntervalArithmetic
from conformance.ops.random.plan import RandomPlan

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)

__all__ = [
    "DYNAMIC",
    "OPERATIONS",
    "Arithmetic",
    "Bound",
    "Context",
    "IntervalArithmetic",
    "InvalidModelError",
    "NotKnownYet",
    "Op",
    "RandomPlan",
    "Reals",
    "Tensor",
]
