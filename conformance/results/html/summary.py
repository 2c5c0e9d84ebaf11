"""The runs, their targets and their findings, as the report's first screen needs them."""

from collections.abc import Sequence

from conformance.results.findings import Finding
from conformance.results.run import Run
from conformance.targets.protocol import Identity, Kind

REPLAYED_OPTIONS = {"timeout": 60, "transport": "auto", "nnapi_library": None}
"""Those that bear on a result and that a saved case doesn't hold, each with its default."""


def summary(runs: Sequence[Run], found: Sequence[Sequence[Finding]]) -> dict[str, object]:
    return {
        "runs": list(map(_run, runs)),
        "targets": [
            vars(target)
            | run.tallies[target.name]._asdict()
            | {"run": number, "replay": _replay_options(run, target)}
            for number, run in enumerate(runs)
            for target in run.header.targets
        ],
        "findings": [
            vars(finding) | {"run": number, "title": finding.title, "members": None}
            for number, of_run in enumerate(found)
            for finding in of_run
        ],
    }


def _run(run: Run) -> dict[str, object]:
    header = run.header
    return {
        "label": header.options.get("label") or "",
        "started": header.started,
        "version": header.tool_version,
        "seed": str(header.seed),
        "cases": header.cases,
        "selection": header.options.get("selection") or {},
        "tolerance": header.options.get("tolerance"),
        "only_failed": bool(header.options.get("only_failed")),
        "notices": run.notices,
        "gaps": run.gaps,
    }


def _replay_options(run: Run, target: Identity) -> list[tuple[str, str]]:
    """The options of `run` that reach this target alone, in the same way."""
    options = [] if target.kind is Kind.REFERENCE else [("--device", target.device)]
    if target.kind in (Kind.ACCELERATOR, Kind.ANDROID_CPU):
        options.append(("--accelerator", target.accelerator))
    if run.header.seed:
        options.append(("--seed", str(run.header.seed)))
    for name, default in REPLAYED_OPTIONS.items():
        if (value := run.header.options.get(name, default)) != default:
            options.append((f"--{name.replace('_', '-')}", str(value)))
    return options
