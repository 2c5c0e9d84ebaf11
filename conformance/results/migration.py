"""Fills in what release 0.1.0 didn't store, so that its run folders read like today's."""

import re
from dataclasses import replace

from conformance.results.records import Header, Result, Symptom, Turn
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Kind

# Each key matches the start of "VERDICT MESSAGE", and the first that matches counts.
_SYMPTOMS = {
    "crash|timeout|unstable .*Alone it gave": Symptom.DIED,
    "unsafe .*never written": Symptom.UNWRITTEN,
    "unsafe": Symptom.MEMORY,
    r"\w+ (with )?too small a buffer": Symptom.SMALL_BUFFER,
    "unstable|error it worked once|mismatch (a stale answer|wrong on a second)": Symptom.REPEAT,
    "error (accepted an invalid|the case says expect_error)": Symptom.ACCEPTED,
    "error|mismatch gave a larger output": Symptom.FAILED,
    "": Symptom.WRONG_OUTPUT,
}
_STAGES = {
    "(crash|timeout) in the NNAPI runtime": Stage.BUILD,
    "(crash|timeout) at support": Stage.SUPPORT,
    "(crash|timeout) at compile|error claimed support, then failed to compile": Stage.COMPILE,
    "crash|timeout|error claimed support|mismatch gave a larger output": Stage.EXECUTE,
}
_TURNS = {
    "mismatch (a stale answer to new|wrong on a second)|error it worked once": Turn.OTHER,
    "mismatch a stale|unstable the same inputs gave (pass|inconclusive)": Turn.LAST,
    "unsafe .* executed again": Turn.LAST,
}


def migrate_header(header: Header) -> Header:
    """Drops the NNAPI feature levels that LiteRT's targets were stored with."""
    targets = (
        replace(each, runtime_level=None, accelerator_level=None)
        if each.kind is Kind.LITERT
        else each
        for each in header.targets
    )
    return replace(header, targets=tuple(targets))


def migrate_result(result: Result) -> Result:
    """Reads the symptom, the stage and the turn of a failure that has none from its message."""
    if result.symptom or not result.verdict.fails:
        return result
    text = f"{result.verdict} {result.message}"
    symptom = next(each for start, each in _SYMPTOMS.items() if re.match(start, text, re.S))
    stage = next((each for start, each in _STAGES.items() if re.match(start, text)), None)
    turn = next((each for start, each in _TURNS.items() if re.match(start, text)), Turn.FIRST)
    return replace(result, symptom=symptom, stage=stage, turn=turn)
