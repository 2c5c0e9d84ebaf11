"""What tests of every part share."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from typer.testing import CliRunner

from conformance.cli.app import app
from conformance.runtimes.nnapi import error_of

NNAPI_ERRORS = {error_of(code).name: error_of(code) for code in range(1, 15)}
ROOT = Path(__file__).parent.parent


def unavailable(reason):
    """Skip for want of a tool. CI must have every tool, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(relative):
    """A path in the optional folder of outside test material, beside the checkout."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"the outside test material ../shared/{relative} is absent")
    return path


class Finished(NamedTuple):
    """A run of the command. `text` is all that it printed."""

    code: int
    stdout: str
    text: str


def conformance(*arguments, cwd=None, env=None, explain=False, **options):
    """Runs the command. Experiments on its failures take seconds, so they must be asked for."""
    if arguments and arguments[0] in ("run", "fuzz", "check") and not explain:
        arguments = (*arguments, "--no-explain")
    command = [sys.executable, "-m", "conformance", *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": str(ROOT)} | (env or {})
    done = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8", **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Finished(done.returncode, done.stdout, done.stdout + done.stderr)


def command(*arguments):
    """Runs the command in this process, which is quicker. A ConformanceError is raised."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return Finished(done.exit_code, done.stdout, done.output)


def write_cases(path, entries):
    """`entries` is the YAML below `cases:`, at any indentation."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("cases:\n" + textwrap.dedent(entries).lstrip("\n"), encoding="utf-8")
    return path


def results_in(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_bytes().splitlines()]
