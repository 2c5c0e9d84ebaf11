"""Finds the neural-network operations that an Android phone's accelerator gets wrong.

The names in `__all__` are the public API, as `docs/python.md` describes them. Every module of
this package is internal, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from conformance.errors import ConformanceError
from conformance.version import __version__

if TYPE_CHECKING:
    from conformance.api import load_cases, run
    from conformance.cases import Case, CaseError
    from conformance.judge import Verdict
    from conformance.results import Result, Run, open_run

__all__ = [
    "Case",
    "CaseError",
    "ConformanceError",
    "Result",
    "Run",
    "Verdict",
    "__version__",
    "load_cases",
    "open_run",
    "run",
]

_MODULES = {
    "api": ("load_cases", "run"),
    "cases": ("Case", "CaseError"),
    "judge": ("Verdict",),
    "results": ("Result", "Run", "open_run"),
}


def __getattr__(name: str) -> object:
    """Imports a name on its first use, so that the command can set up numpy before it loads."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
