"""Runs a spec in a child process, so that its loops, its exits and what it prints stay there."""

import os
import pickle
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance import limits
from conformance.formats.aosp.language import Spec
from conformance.formats.aosp.operands import SPEC_FILE
from conformance.formats.errors import FormatError

SPEC_SECONDS = limits.Limit("CONFORMANCE_MAX_SPEC_SECONDS", 60, "seconds")
SPARE_SECONDS = 10
"""The child ends itself at the limit. This is for one that doesn't."""
IMPORT_ROOT = Path(__file__).parents[3]
"""Where the child finds this very package."""


class SpecError(FormatError):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def run_spec(path: Path) -> Spec:
    limits.FILE_BYTES.check(path.stat().st_size, "the file")
    seconds, too_slow = max(SPEC_SECONDS.value, 1), SPEC_SECONDS.refusal("the spec's running time")
    roots = [str(IMPORT_ROOT), os.environ.get("PYTHONPATH")]
    variables = {"PYTHONPATH": os.pathsep.join(filter(None, roots)), "PYTHONHASHSEED": "0"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        result, stack = Path(folder, "result"), Path(folder, "result.stack")
        command = [sys.executable, "-P", "-m", f"{__package__}.child", path, result, str(seconds)]
        try:
            code = subprocess.run(
                list(map(str, command)),
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=min(seconds, 10**6) + SPARE_SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            raise SpecError(too_slow) from None
        if stack.exists() and (frames := stack.read_text(errors="replace")):
            lines = re.findall(rf'"{SPEC_FILE}", line (\d+)', frames)
            raise SpecError(too_slow, int(lines[0]) if lines else None)
        if code or not result.exists():
            raise SpecError(f"the spec's process ended before the spec did, with code {code}")
        return _loaded(result)


def _loaded(result: Path) -> Spec:
    """A pickle can run code, but the spec that it comes from already has."""
    try:
        record = pickle.loads(result.read_bytes())
    except (pickle.PickleError, AttributeError, ImportError) as error:
        raise SpecError(f"its examples must hold plain numbers and lists: {error}") from None
    if not isinstance(record, Spec):
        raise SpecError(*record)
    if not any(example.feeds for example in record.examples):
        raise SpecError("it gives no Example with data; is it cut off?")
    return record
