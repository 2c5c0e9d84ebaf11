"""Stores the evidence of a run's failures, each only once, and reads their tensors back."""

import hashlib
import io
import os
import re
import struct
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from pydantic_core import to_json

from conformance.archive import Archive
from conformance.cases import Case
from conformance.cases.dump.writer import exact_form
from conformance.judge import Tolerance
from conformance.judge.bounds import Limits
from conformance.model import Array
from conformance.model.chunks import digest_of
from conformance.results.records import CASE_FILE, FAILURES_FOLDER, Result, Turn

LONGEST_SLUG = 60
MOST_FOLDERS = 100
"""Past this many folders, evidence goes into the archive, unless it is large."""
LARGE_BYTES = 2**20
LEAST_LINKED_BYTES = 2**16
MOST_PLAIN_LIMITS = 2**16
"""Only so many limits are written out in float64, where they take up to 16 times their tensor."""
FLOOR = struct.Struct("<2d")

Content: TypeAlias = bytes | Array


class Evidence(NamedTuple):
    """Evidence is what it takes to see and replay a failure."""

    case: Case
    expected: Sequence[Array] = ()
    actual: Sequence[Array] = ()
    limits: Mapping[int, Limits] = {}
    """The limits of each output that bounds judged, by position."""
    unrounded: Mapping[int, Array] = {}
    """The quantized results before rounding, by position, where the rounding is at fault."""
    answers: Mapping[Turn, Sequence[Array]] = {}
    """The outputs of each execution, where it took several to show the failure."""
    other_inputs: Sequence[Array | None] = ()


class OutputTensors(NamedTuple):
    """OutputTensors are what a failure keeps of one output. Only bounds give it `limits`."""

    expected: Array
    actual: Array
    limits: tuple[Array, Array] | None


class EvidenceStore:
    """An EvidenceStore writes evidence below a run's folder: as folders, and then in an archive.

    Failures of one case with the same evidence share it. A large tensor that two folders both have
    is one file with a hard link in each, so that either is still complete when it is copied.
    """

    def __init__(self, run_folder: Path) -> None:
        self._parent = run_folder / FAILURES_FOLDER
        self.archive = Archive(self._parent)
        self._folders = sum(1 for _ in self._parent.glob(f"*/{CASE_FILE}"))
        self._names: dict[bytes, str] = {}  # By the digest of the evidence.
        self._large_files: dict[bytes, Path] = {}  # By the digest of the content.

    def save(self, result: Result, evidence: Evidence) -> str:
        """Stores a failure's evidence, and returns its path below the run's folder."""
        files = _files(evidence, result.log)
        ends = [end for each in evidence.limits.values() for end in (each.low, each.high)]
        digests = {file: _digest(content) for file, content in files.items()}
        key = _digest(repr([result.id, digests, *map(_digest, ends)]).encode())
        if key not in self._names:
            slug = re.sub(r"[^A-Za-z0-9]+", "_", result.id).strip("_")[-LONGEST_SLUG:]
            name = f"{slug}-{failure_digest(result)}"  # An id is no file name.
            if self._folders < MOST_FOLDERS or sum(map(_size, files.values())) > LARGE_BYTES:
                self._write_folder(name, _limit_files(evidence, MOST_PLAIN_LIMITS) | files, digests)
            else:
                files = _limit_files(evidence, 0) | files
                self.archive.add(name, {file: _as_bytes(each) for file, each in files.items()})
            self._names[key] = name
        return f"{FAILURES_FOLDER}/{self._names[key]}"

    def _write_folder(
        self, name: str, files: Mapping[str, Content], digests: Mapping[str, bytes]
    ) -> None:
        folder = self._parent / name
        folder.mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            path = folder / file
            path.unlink(missing_ok=True)  # A killed run may have begun it, and linked it.
            if _size(content) >= LEAST_LINKED_BYTES:
                first = self._large_files.setdefault(digests.get(file) or _digest(content), path)
                with suppress(OSError):  # It is the first, or the file system has no links.
                    os.link(first, path)
                    continue
            if isinstance(content, bytes):
                path.write_bytes(content)
            else:
                np.save(path, content)
        self._folders += 1


def failure_digest(result: Result) -> str:
    """Returns the hash that ends the names of a failure's folder and of its reduced case."""
    return hashlib.sha256(to_json([result.id, result.target, result.mode])).hexdigest()[:10]


def load_output(folder: Path, position: int) -> OutputTensors | None:
    """Returns the stored tensors of one output, or None if the failure gave no outputs."""
    if not (path := folder / f"expected_{position}.npy").exists():
        return None
    expected, actual = load_tensor(path), load_tensor(folder / f"actual_{position}.npy")
    limits = None
    if (path := folder / f"limits_{position}.npy").exists():
        low, high = np.reshape(load_tensor(path), (2, *expected.shape))
        limits = low, high
    elif (path := folder / f"limits_{position}.zlib").exists():
        limits = _decoded(path.read_bytes(), expected).around(expected)
    return OutputTensors(expected, actual, limits)


def load_extra(folder: Path, kind: str, position: int) -> Array | None:
    """Returns a tensor that only some failures have: `unrounded`, `other_input` or a Turn's."""
    path = folder / f"{kind}_{position}.npy"
    return load_tensor(path) if path.exists() else None


def load_tensor(path: Path) -> Array:
    """Maps a tensor into memory, so that a large one is read only as far as it is used."""
    return np.asarray(np.lib.format.open_memmap(path, mode="r"))


def _files(evidence: Evidence, log: str) -> dict[str, Content]:
    """Returns all files but the limits. The case comes last, as it marks a folder as complete."""
    text, tensors = exact_form(evidence.case)
    files: dict[str, Content] = {**tensors}
    kinds: dict[str, Iterable[tuple[int, Array | None]]] = {
        "expected": enumerate(evidence.expected),
        "actual": enumerate(evidence.actual),
        "unrounded": evidence.unrounded.items(),
        "other_input": enumerate(evidence.other_inputs),
        **{turn: enumerate(outputs) for turn, outputs in evidence.answers.items()},
    }
    for kind, numbered in kinds.items():
        files |= {f"{kind}_{n}.npy": each for n, each in numbered if each is not None}
    if log:
        files["log.txt"] = log.encode()
    return files | {CASE_FILE: text.encode()}


def _limit_files(evidence: Evidence, most_plain: int) -> dict[str, Content]:
    files: dict[str, Content] = {}
    for position, limits in evidence.limits.items():
        expected = evidence.expected[position]
        if expected.size <= most_plain:
            files[f"limits_{position}.npy"] = np.stack(limits.around(expected))
        else:
            files[f"limits_{position}.zlib"] = _encoded(limits, expected)
    return files


def _encoded(limits: Limits, expected: Array) -> bytes:
    """Keeps only what doesn't follow from the expected values, and loses nothing.

    After the floor come each end's distances from the expected values, as their bits differ when
    read as integers. Those are small, so their bytes compress well once sorted by significance.
    """
    zipper = zlib.compressobj(level=1)
    parts = [zipper.compress(FLOOR.pack(*(limits.floor or (np.nan, np.nan))))]
    for end in (limits.low, limits.high):
        steps = (_bits(end) - _bits(expected)).view(f"<i{expected.itemsize}")
        folded = (steps << 1) ^ (steps >> (8 * expected.itemsize - 1))  # The sign goes last.
        planes = folded.view(np.uint8).reshape(-1, expected.itemsize).T
        parts += [zipper.compress(plane.tobytes()) for plane in planes]
    return b"".join(parts) + zipper.flush()


def _decoded(encoded: bytes, expected: Array) -> Limits:
    content = zlib.decompressobj().decompress(encoded, FLOOR.size + 2 * expected.nbytes)
    floor = Tolerance(*FLOOR.unpack_from(content))
    ends = []
    for planes in np.frombuffer(content, np.uint8, offset=FLOOR.size).reshape(2, -1):
        folded = planes.reshape(expected.itemsize, -1).T.ravel().view(f"<u{expected.itemsize}")
        steps = (folded >> 1) ^ -(folded & 1)
        ends.append((_bits(expected) + steps).view(expected.dtype).reshape(expected.shape))
    return Limits(ends[0], ends[1], None if np.isnan(floor.atol) else floor)


def _bits(values: Array) -> Array:
    return values.ravel().view(f"<u{values.itemsize}")


def _size(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.nbytes


def _digest(content: Content) -> bytes:
    return hashlib.sha256(content).digest() if isinstance(content, bytes) else digest_of(content)


def _as_bytes(content: Content) -> bytes:
    if isinstance(content, bytes):
        return content
    np.save(stream := io.BytesIO(), content)
    return stream.getvalue()
