"""Describes runs, targets and findings for the viewer's first screen."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from conformance.diagnosis import Finding
from conformance.diagnosis.explanation import Explanation
from conformance.results import Run
from conformance.results.conclusion import Ending
from conformance.results.latency import latency_by_operation
from conformance.results.model_records import model_json
from conformance.targets.protocol import Identity, Kind

REPLAYED = {
    "timeout": 60,
    "transport": "auto",
    "nnapi_library": None,
    "preference": None,
}
"""These options, here with their defaults, bear on a result but aren't in its saved case."""
REPLAYED_ON_LITERT = {
    "litert": "--litert",
    "delegates": "--delegate",
    "delegate_options": "--delegate-option",
}


def run_summary(run: Run, page: Path) -> dict[str, object]:
    header, options = run.header, run.header.options
    return {
        "label": options.get("label") or "",
        "started": header.started,
        "version": header.tool_version,
        "seed": str(header.seed),
        "cases": header.cases,
        "paths": options.get("paths"),
        "selection": options.get("selection") or {},
        "modes": options.get("modes") or (),
        "tolerance": options.get("tolerance"),
        "time": options.get("time"),
        "command": options.get("command"),
        "model": options.get("model"),
        "relaxed": bool(options.get("relaxed")),
        "only_failed": bool(options.get("only_failed")),
        "notices": run.notices,
        "gaps": run.conclusion.gaps,
        **_ending(run.conclusion.ending),
        "is_resumable": run.is_resumable,
        "is_shard": bool(run.shard),
        "latencies": [each._asdict() for each in latency_by_operation(run)],
        "folder": _path_from(page, run.folder),
    }


def target_summary(run: Run, target: Identity) -> dict[str, object]:
    model = run.models.get(target.name)
    return {
        **vars(target),
        **vars(run.tallies[target.name]),
        **_ending(run.conclusion.targets[target.name]),
        "replay": _replay_options(run, target),
        "doubt": run.header.doubts.get(target.name),
        "checked": model and json.loads(model_json([model]))[0],
    }


def finding_summary(finding: Finding) -> dict[str, object]:
    explanation = finding.explanation
    experiments = explanation and {
        "reruns": explanation.reruns,
        "inside": explanation.inside,
        "outside": explanation.outside,
        "experiments": explanation.experiments,
        "is_finished": explanation.is_finished,
        "decisive": by_subject(decisive_changes(explanation)),
        "irrelevant": by_subject(explanation.irrelevant),
    }
    words = {"title": finding.title, "is_guess": finding.is_guess}
    return vars(finding) | words | {"members": None, "explanation": experiments}


def decisive_changes(explanation: Explanation) -> list[tuple[str, str]]:
    """Returns the changes after which the reduced case passed, with the twin's first."""
    subject, _, new = explanation.difference.partition(": ")
    return [(subject, new)] * bool(subject) + list(explanation.decisive)


def by_subject(changes: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Joins the changes of each subject, as in "2 or 5 in place of 1"."""
    values = defaultdict(list)
    for subject, words in dict.fromkeys(changes):
        new, *old = words.partition(" in place of ")
        values[subject, "".join(old)].append(new)
    return [(subject, " or ".join(news) + old) for (subject, old), news in values.items()]


def _path_from(page: Path, folder: Path) -> str:
    """Returns a folder's path. It is relative if the page is in or above the folder."""
    folder, home = folder.absolute(), page.absolute().parent
    path = folder.relative_to(home) if folder.is_relative_to(home) else folder
    return f"{path.as_posix()}/" if path.parts else ""


def _ending(ending: Ending) -> dict[str, object]:
    return {"ending": ending.name.lower(), "headline": ending.headline}


def _replay_options(run: Run, target: Identity) -> list[tuple[str, str]]:
    """Returns the options of `run` that reach only this target, in the way that this run did."""
    options = [] if target.kind is Kind.REFERENCE else [("--device", target.device)]
    if target.kind in (Kind.ACCELERATOR, Kind.ANDROID_CPU, Kind.LITERT_ON_DEVICE):
        options.append(("--accelerator", target.accelerator))
    if run.header.seed:
        options.append(("--seed", str(run.header.seed)))
    for name, default in REPLAYED.items():
        is_relevant = target.kind.is_on_phone or name != "nnapi_library"
        if is_relevant and (value := run.header.options.get(name, default)) != default:
            options.append((f"--{name.replace('_', '-')}", str(value)))
    for name, flag in REPLAYED_ON_LITERT.items() if target.kind is Kind.LITERT_ON_DEVICE else ():
        options += [(flag, str(value)) for value in run.header.options.get(name, ())]
    return options
