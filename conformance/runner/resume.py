"""Resumes a run, but only as the run that it was, so that all its results mean one thing."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from pydantic_core import to_jsonable_python

from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.results import Header, Result, Run, RunWriter
from conformance.runner.options import RunOptions

_DECISIVE_OPTIONS = {
    "label": "--label",
    "seed": "--seed",
    "modes": "--mode",
    "preference": "--preference",
    "tolerance": "--tolerance",
    "time": "--time",
    "shard": "--shard",
    "nnapi_library": "--nnapi-library",
    "delegate_options": "--delegate-option",
}


def options_for(stored: Run, options: RunOptions) -> RunOptions:
    """Returns the options to resume with, where `all` means the phones that the run began with."""
    if not stored.header.digest:
        kinds = "`fuzz`, `check` and merged shards don't record their cases"
        advice = "start a new run, or try its failures again by --only-failed"
        raise UsageError(f"can't resume {stored.folder}: {kinds}; {advice}")
    if "all" not in map(str.lower, options.devices):
        return options
    return replace(options, devices=[*dict.fromkeys(t.device for t in stored.header.targets)])


def require_same_run(stored: Run, now: Header) -> None:
    """Raises UsageError if the cases, the decisive options or the targets have changed."""
    for change in _changes(stored.header, now):
        advice = "start a new run, or put things back as they were"
        raise UsageError(f"can't resume {stored.folder}: {change}; {advice}")


def completed_keys(run: Run, writer: RunWriter) -> set[tuple[str, str, str]]:
    """Drops the `not_run` results, and returns the target, id and mode of each that stays."""
    done: set[tuple[str, str, str]] = set()

    def staying() -> Iterator[Result]:
        for result in run.results():
            if result.verdict is not Verdict.NOT_RUN:
                done.add((result.target, result.id, result.mode))
                yield result

    writer.keep(staying())
    return done


def _changes(then: Header, now: Header) -> Iterator[str]:
    if then.tool_version != now.tool_version:
        yield f"nnapi-conformance was {then.tool_version}, and is {now.tool_version}"
    for key, flag in _DECISIVE_OPTIONS.items():
        old, new = then.options.get(key), to_jsonable_python(now.options[key])
        if (old or None) != (new or None):  # An earlier release stored fewer options.
            yield f"{flag} was {old!r}, and is {new!r}"
    before, after = ({each.name: asdict(each) for each in h.targets} for h in (then, now))
    if before.keys() != after.keys():
        yield f"it ran on {', '.join(before)}, not on {', '.join(after)}"
    for name, identity in before.items():
        for key, old in identity.items():
            if old != (new := after[name][key]):
                fact = "build" if key == "fingerprint" else key.replace("_", " ")
                yield f"the {fact} of {name} was {old}, and is {new}"
    if (then.digest, then.results) != (now.digest, now.results):
        yield "its cases have changed"
