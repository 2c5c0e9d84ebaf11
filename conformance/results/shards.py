"""Joins the shards of a run into one run folder."""

import shutil
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic_core import from_json, to_json

from conformance.errors import UsageError
from conformance.results.reader import Run
from conformance.results.records import (
    EXPLANATIONS_FILE,
    OUTLINES_FILE,
    REDUCED_FOLDER,
    TWINS_FOLDER,
    Result,
)
from conformance.results.writer import RunWriter


def group_shards(runs: Sequence[Run]) -> list[list[Run]]:
    """Groups the shards of each run, and leaves every other run alone, in the order given."""
    groups: dict[Hashable, list[Run]] = defaultdict(list)
    for number, run in enumerate(runs):
        groups[_run_key(run) if run.shard else number].append(run)
    for group in groups.values():
        for shard, count in Counter(run.shard for run in group).items():
            if shard and count > 1:
                folders = " and ".join(str(run.folder) for run in group if run.shard == shard)
                raise UsageError(f"{folders} are the same shard; give each shard once")
    return list(groups.values())


def _run_key(run: Run) -> Hashable:
    """Returns what the shards of one run share. They may come from several phones of one build."""
    header = run.header
    options = [
        header.options.get(key) for key in ("label", "modes", "preference", "tolerance", "time")
    ]
    count = run.shard and run.shard[1]
    cases = header.ids_digest, header.digest, header.seed
    builds = (replace(target, name="", device="") for target in header.targets)
    return *cases, str(options), count, *builds


def _missing_shards(shards: Sequence[Run]) -> tuple[int, ...]:
    present = dict(run.shard for run in shards if run.shard)
    return tuple(n for n in range(1, max(present.values(), default=0) + 1) if n not in present)


def as_whole(run: Run) -> Run:
    """Returns a run that was given alone. A shard then stands for a run that lacks the others."""
    if not run.shard:
        return run
    return Run(run.folder, replace(run.header, missing_shards=_missing_shards([run])))


def merge(shards: Sequence[Run], folder: Path | None) -> Run:
    """Writes the shards' results into a new run folder. Targets take the first shard's names."""
    first = shards[0].header
    names = [target.name for target in first.targets]
    planned = [[run.header.planned(t.name) for t in run.header.targets] for run in shards]
    header = replace(
        first,
        started=min(run.header.started for run in shards),
        options=first.options | {"shard": None},
        cases=sum(run.header.cases for run in shards),
        results=dict(zip(names, map(sum, zip(*planned, strict=True)), strict=True)),
        left_out={serial: why for run in shards for serial, why in run.header.left_out.items()},
        digest="",  # Each shard resumes on its own.
        missing_shards=_missing_shards(shards),
    )
    with RunWriter(folder, header) as writer:
        outlines = (run.folder / OUTLINES_FILE for run in shards)  # Each has those of all shards.
        if path := next(filter(Path.is_file, outlines), None):
            writer.write_outlines([path.read_bytes()])
        for run in shards:
            renamed = {t.name: name for t, name in zip(run.header.targets, names, strict=True)}
            for result in run.results():
                _copy_evidence(run, result, writer)
                writer.add(replace(result, target=renamed[result.target]), None)
            _copy_explanations(run.folder, writer.folder, renamed)
    return Run(writer.folder, header)


def _copy_evidence(shard: Run, result: Result, writer: RunWriter) -> None:
    """Copies a failure's folder in the form that it has, unless an earlier failure shared it."""
    path, archive = shard.evidence_path(result), writer.evidence.archive
    name = Path(path).name
    if not path or name in archive or (writer.folder / path).exists():
        return
    if shard.is_packed(result):
        with suppress(UsageError):  # The verdict stands without its evidence.
            archive.add(name, shard.archive.files(name))
    else:
        shutil.copytree(shard.folder / path, writer.folder / path, symlinks=True)


def _copy_explanations(shard: Path, folder: Path, renamed: Mapping[str, str]) -> None:
    """Copies what a shard's experiments showed. A damaged line is left out, as on reading."""
    for name in (REDUCED_FOLDER, TWINS_FOLDER):
        if (shard / name).is_dir():
            shutil.copytree(shard / name, folder / name, symlinks=True, dirs_exist_ok=True)
    path = shard / EXPLANATIONS_FILE
    for line in path.read_bytes().removeprefix(BOM_UTF8).splitlines() if path.is_file() else ():
        with suppress(ValueError, KeyError, TypeError), (folder / path.name).open("ab") as file:
            stored = from_json(line)
            file.write(to_json(stored | {"target": renamed[stored["target"]]}) + b"\n")
