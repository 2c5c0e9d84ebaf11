"""Defines the functions of the public API, all of which `conformance/__init__.py` lists."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path

from conformance import cases as loading
from conformance.cases import Case
from conformance.errors import UsageError
from conformance.results import Run
from conformance.runner import RunOptions, modes_named, run_cases


def load_cases(*paths: str | PathLike[str], seed: int = 0) -> list[Case]:
    """Returns the cases in these files and folders, or with no path the bundled ones.

    Raises CaseError, which lists every mistake.
    """
    return loading.load_cases(map(Path, paths), seed=seed)


def run(
    cases: Iterable[Case],
    *,
    device: str | None = None,
    accelerator: str | None = None,
    out: str | PathLike[str] | None = None,
    timeout: float = 60,
    modes: Iterable[str] = ("sync",),
    baseline: str | PathLike[str] | None = None,
    litert: Iterable[str | PathLike[str]] = (),
    delegates: Iterable[str | PathLike[str]] = (),
    delegate_options: Mapping[str, object] | None = None,
    explain: bool = True,
) -> Run:
    """Runs cases on the reference, or on a device, and writes a run folder with its report.

    The keywords mean what the options of `conformance run` do. `modes=()` is its default.
    """
    chosen = list(cases)
    if not chosen or not all(isinstance(case, Case) for case in chosen):
        raise UsageError("run() takes one or more cases, as load_cases() gives them")
    options = RunOptions(
        devices=[] if device is None else [device],
        accelerators=[] if accelerator is None else [accelerator],
        seed=chosen[0].seed,
        timeout=timeout,
        explain=explain,
        modes=modes_named([modes] if isinstance(modes, str) else modes),
        baseline=None if baseline is None else fspath(baseline),
        litert=_paths(litert),
        delegates=_paths(delegates),
        delegate_options=[f"{key}={value}" for key, value in (delegate_options or {}).items()],
    )
    return run_cases(options, None if out is None else Path(out), cases=chosen)


def _paths(given: Iterable[str | PathLike[str]] | PathLike[str]) -> list[str]:
    return [fspath(each) for each in ([given] if isinstance(given, str | PathLike) else given)]
