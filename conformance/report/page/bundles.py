"""Makes the zip file that a finding's page saves for the vendor: a case, a program and a README."""

import io
import shlex
import time
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from conformance.cases.naming import file_name
from conformance.choices import Preference
from conformance.diagnosis import Finding
from conformance.evaluate import Settings, prepare
from conformance.investigate.repro import target_lines, write_program
from conformance.report.page.repros import Repro, is_plain_file
from conformance.report.page.summary import by_subject, decisive_changes
from conformance.results import Result, Run
from conformance.results.evidence import failure_digest
from conformance.results.records import CASE_FILE
from conformance.targets.protocol import Identity, Kind

MOST_BYTES = 2**23
MOST_PROGRAM_BYTES = 2**20
PROGRAM_SECONDS = 10
"""A case that wasn't reduced gets a program if it is this small, until these seconds are spent."""
PURPOSES = {
    ".c": "A program that needs only the NDK. Its first lines say how to build and run it.",
    ".py": "A script that runs and judges the model beside it. Its first lines say how.",
    ".tflite": "The model.",
    ".npz": "Its inputs, right answers and limits.",
    ".txt": "What the driver printed.",
}


class Bundle(NamedTuple):
    """A Bundle has no `content` if it is too large. `source` says where its files are."""

    name: str
    source: str
    files: Sequence[str] = ()
    size: int = 0
    content: bytes = b""


class Bundler:
    """A Bundler bundles each finding's reduced case, or else its smallest failure."""

    def __init__(self) -> None:
        self._seconds_left = float(PROGRAM_SECONDS)

    def bundle(
        self, run: Run, finding: Finding, smallest: Result, repro: Repro | None, room: int
    ) -> Bundle | None:
        """Returns None if no driver failed, or if the run has lost the files."""
        target = next(each for each in run.header.targets if each.name == finding.target)
        if target.kind is Kind.REFERENCE or not (repro or run.evidence_path(smallest)):
            return None
        if repro:
            stem = Path(repro.reduced.files[0]).stem
            empty = Bundle(f"{stem}.zip", f"*/{stem}.*")
        else:
            subject = "_".join([*finding.ops[:1], finding.verdict]).lower()
            stem = file_name(f"{subject}-{failure_digest(smallest)}")
            empty = Bundle(f"{stem}.zip", run.evidence_path(smallest))
        if room <= 0:
            return empty
        try:
            files = _reduced(run, repro) if repro else self._saved(run, smallest, target, stem)
        except OSError:
            return None
        if not files:
            return empty
        if repro and smallest.log:
            files["log.txt"] = smallest.log.encode(errors="replace")
        readme = "\n".join(_readme(finding, target, smallest, repro, list(files))) + "\n"
        files = {"README.txt": readme.encode(errors="replace")} | files
        content = _zipped(file_name(stem), files)
        whole = empty._replace(files=list(files), size=len(content), content=content)
        return whole if len(content) <= room else empty

    def _saved(self, run: Run, failure: Result, target: Identity, stem: str) -> dict[str, bytes]:
        """Returns a failure's stored files, with a program if one can be written soon."""
        with run.evidence_folder(failure) as folder:
            paths = sorted(filter(is_plain_file, folder.iterdir())) if folder else []
            files = _read({path.name: path for path in paths})
        if files and failure.size <= MOST_PROGRAM_BYTES and self._seconds_left > 0:
            started = time.process_time()
            with suppress(Exception):  # No damaged case or missing extra may cost a run its report.
                files = _program(run, failure, target, stem) | files
            self._seconds_left -= time.process_time() - started
        return files


def _reduced(run: Run, repro: Repro) -> dict[str, bytes]:
    names = [*repro.reduced.files, *(repro.twin.files if repro.twin else ())]
    return _read({name: run.folder / name for name in names})


def _read(paths: Mapping[str, Path]) -> dict[str, bytes]:
    """Returns the files' contents, or none if they are too large for a page."""
    if sum(path.stat().st_size for path in paths.values()) > MOST_BYTES:
        return {}
    return {name: path.read_bytes() for name, path in paths.items()}


def _program(run: Run, failure: Result, target: Identity, stem: str) -> dict[str, bytes]:
    prepared = prepare(run.saved_case(failure), Settings())
    header = [*target_lines(target), f"{failure.id} gives {failure.verdict}: {failure.message}"]
    named = run.header.options.get("preference")
    with TemporaryDirectory() as folder:
        path, preference = Path(folder, f"{stem}.yaml"), Preference(named) if named else None
        paths = write_program(prepared, failure.mode, target, header, path, preference)
        return _read({each.name: each for each in paths})


def _readme(
    finding: Finding, target: Identity, smallest: Result, repro: Repro | None, files: Sequence[str]
) -> Iterator[str]:
    case = repro.reduced.files[0] if repro else CASE_FILE
    mode, message = (repro.mode, repro.message) if repro else (smallest.mode, smallest.message)
    yield from (finding.title, "", *target_lines(target), f"Mode: {mode}")
    if message:
        yield f"The case gives: {message}"
    purposes = {case: "The case that fails, with its data."}
    if repro and repro.twin:
        yield f"It passes with this one change: {repro.difference}"
        purposes[repro.twin.files[0]] = "Its twin, which passes."
    yield from ("", "Files")
    for name in files:
        purpose = purposes.get(name) or PURPOSES.get(Path(name).suffix)
        yield f"  {name}" + f"\n      {purpose}" * bool(purpose)
    pinned = ["--accelerator", target.accelerator] * (target.kind is Kind.ACCELERATOR)
    libraries = ["--litert", "LIBRARIES"] * (target.kind is Kind.LITERT_ON_DEVICE)
    device = "SERIAL" if target.kind.is_on_phone else target.device
    words = ["conformance", "run", case, "--device", device, *pinned, *libraries, "--mode", mode]
    yield from ("", "To run the case with nnapi-conformance", f"  {shlex.join(words)}")
    if explanation := finding.explanation:
        decisive = decisive_changes(explanation)
        changes = {"ends the failure": decisive, "does not matter": explanation.irrelevant}
        for effect, alike in filter(lambda pair: pair[1], changes.items()):
            yield from ("", f"One change that {effect}")
            yield from (f"  {subject}: {values}" for subject, values in by_subject(alike))


def _zipped(folder: str, files: Mapping[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{folder}/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()
