"""Runs a spec, as a child process. Its arguments are the spec, a result file and a time limit."""

import faulthandler
import pickle
import sys
import traceback
from pathlib import Path

from conformance.formats.aosp import converters, language, operands

LONGEST_TIMER = 10**6


def _record(spec: Path) -> bytes:
    """Runs the spec, and pickles its examples, or else the message and line of its error."""
    scope = {
        name: item
        for module in (operands, converters, language)
        for name, item in vars(module).items()
        if isinstance(item, type) and item.__module__ == module.__name__
    }
    try:
        exec(compile(spec.read_bytes(), operands.SPEC_FILE, "exec"), scope)
        is_shared = operands.Configuration.use_shm_for_weights
        return pickle.dumps(language.Spec(language.Example.instances, is_shared))
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == operands.SPEC_FILE]
        if isinstance(error, SyntaxError) and not lines:
            return pickle.dumps((f"not valid Python: {error.msg}", error.lineno))
        return pickle.dumps((f"{type(error).__name__}: {error}", lines[-1] if lines else 0))


if __name__ == "__main__":
    _spec, _result, _seconds = sys.argv[1:]
    with Path(f"{_result}.stack").open("w") as _stack:
        # This tells where a spec is stuck, and ends it even if the parent is gone.
        faulthandler.dump_traceback_later(min(int(_seconds), LONGEST_TIMER), file=_stack, exit=True)
        Path(_result).write_bytes(_record(Path(_spec)))
        faulthandler.cancel_dump_traceback_later()
