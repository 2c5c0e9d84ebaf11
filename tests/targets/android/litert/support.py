"""Finds the real LiteRT libraries that the dev extra installs, and builds the test's own."""

import platform
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from tests.phone.libraries import build
from tests.support import results_in, unavailable

ONE_CASE = "- {name: sum, op: ADD, inputs: {x: {shape: [2, 3]}, y: {shape: [2, 3]}}}"


def package(name):
    spec = find_spec(name)
    if not spec or (sys.platform, platform.machine()) != ("linux", "x86_64"):
        unavailable(f"this needs the package {name}, on Linux for x86-64")
    return Path(spec.origin).parent


def classic():
    """Returns a library with both APIs, of which the shim uses the classic one for the CPU."""
    return package("litert_lm") / "liblitert-lm.so"


def compiled():
    """Returns a folder whose libraries have only CompiledModel. It has Intel's NPU plugin too."""
    return package("ai_edge_litert")


def built(path, source, *flags):
    if not shutil.which("cc"):
        unavailable("this needs a C compiler")
    shutil.copy(build(source, *flags), path)
    return path


def verdicts_by_target(folder):
    found = {}
    for result in results_in(folder):
        accelerator = result["target"].rpartition("/")[2]
        found.setdefault(accelerator, {})[result["id"]] = result["verdict"]
    return found
