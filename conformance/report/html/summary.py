"""The runs, their targets and their findings, as the report's first screen needs them."""

from collections.abc import Sequence
from pathlib import Path

from conformance.diagnosis import Finding
from conformance.results.conclusion import Ending
from conformance.results.reader import Run
from conformance.targets.protocol import Identity, Kind

REPLAYED_OPTIONS = {"timeout": 60, "transport": "auto", "nnapi_library": None, "preference": None}
"""Those that bear on a result and that a saved case doesn't hold, each with its default."""


def summary(
    runs: Sequence[Run], found: Sequence[Sequence[Finding]], page: Path
) -> dict[str, object]:
    return {
        "runs": [_run(run, page) for run in runs],
        "targets": [
            vars(target)
            | vars(run.tallies[target.name])
            | {"run": number, "replay": _replay_options(run, target)}
            | _ending(run.conclusion.targets[target.name])
            | {"doubt": run.header.doubts.get(target.name)}
            for number, run in enumerate(runs)
            for target in run.header.targets
        ],
        "findings": [
            vars(finding) | {"run": number, "title": finding.title, "members": None, "passes": None}
            for number, of_run in enumerate(found)
            for finding in of_run
        ],
    }


def _run(run: Run, page: Path) -> dict[str, object]:
    header = run.header
    return {
        "label": header.options.get("label") or "",
        "started": header.started,
        "version": header.tool_version,
        "seed": str(header.seed),
        "cases": header.cases,
        "selection": header.options.get("selection") or {},
        "tolerance": header.options.get("tolerance"),
        "command": header.options.get("command"),
        "only_failed": bool(header.options.get("only_failed")),
        "notices": run.notices,
        "gaps": run.conclusion.gaps,
        **_ending(run.conclusion.ending),
        "is_resumable": run.is_resumable,
        "is_shard": bool(run.shard),
        "folder": _seen_from(page, run.folder),
    }


def _seen_from(page: Path, folder: Path) -> str:
    """Relative where the two move together, so that the page names no path of this machine."""
    folder, home = folder.absolute(), page.absolute().parent
    path = folder.relative_to(home) if folder.is_relative_to(home) else folder
    return f"{path.as_posix()}/" if path.parts else ""


def _ending(ending: Ending) -> dict[str, object]:
    return {"ending": ending.name.lower(), "headline": ending.headline}


def _replay_options(run: Run, target: Identity) -> list[tuple[str, str]]:
    """The options of `run` that reach this target alone, in the same way."""
    options = [] if target.kind is Kind.REFERENCE else [("--device", target.device)]
    if target.kind in (Kind.ACCELERATOR, Kind.ANDROID_CPU):
        options.append(("--accelerator", target.accelerator))
    if run.header.seed:
        options.append(("--seed", str(run.header.seed)))
    for name, default in REPLAYED_OPTIONS.items():
        is_relevant = target.kind.is_on_phone or name != "nnapi_library"
        if is_relevant and (value := run.header.options.get(name, default)) != default:
            options.append((f"--{name.replace('_', '-')}", str(value)))
    return options
