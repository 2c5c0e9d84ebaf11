"""Packs the outlines of a page's cases, and the words by which the viewer finds a case."""

import itertools
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from conformance.judge import Verdict
from conformance.report.page.packing import Column, clipped, raw_block
from conformance.results import Result, Run
from conformance.results.outlines import read_outline_lines
from conformance.results.records import OUTLINES_FILE

BLOCK_BYTES = 2**17
LONGEST_DESCRIPTION = 600
LONGEST_PARAMETERS = 600
MOST_PARAMETER_BYTES = 1_000_000
FAILED, UNDECIDED, PASSED = range(3)


@dataclass(slots=True)
class _Entry:
    """An _Entry is what the page knows of one case of one run. `block` holds its outline."""

    grade: int
    description: str
    parameters: str = ""
    block: int | None = None


class Catalogue:
    """A Catalogue keeps failed, undecided and passed cases apart, so that each kind gets room."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self._entries: list[dict[str, _Entry]] = [{} for _ in runs]
        self._rows: list[_Entry] = []
        self._blocks: list[list[bytes]] = [[] for _ in (FAILED, UNDECIDED, PASSED)]
        self._numbers = itertools.count()

    def add_row(self, run: int, result: Result) -> None:
        is_pass = result.verdict is Verdict.PASS
        grade = FAILED if result.verdict.fails else PASSED if is_pass else UNDECIDED
        entry = self._entries[run].setdefault(result.id, _Entry(grade, ""))
        entry.grade = min(entry.grade, grade)
        entry.description = entry.description or clipped(result.description, LONGEST_DESCRIPTION)
        self._rows.append(entry)

    def columns(self) -> Iterator[bytes]:
        """Reads the outlines, once every row is added, and yields the columns that they give."""
        for run, entries in reversed(list(zip(self._runs, self._entries, strict=True))):
            self._read(run, entries)
        yield Column(each.block for each in self._rows).packed("outline")
        yield Column(each.description for each in self._rows).packed("description")
        parameters = Column(each.parameters for each in self._rows).packed("parameters")
        if len(parameters) <= MOST_PARAMETER_BYTES:
            yield parameters

    @property
    def size(self) -> int:
        return sum(len(each) for blocks in self._blocks for each in blocks)

    def blocks(self, room: int) -> Iterator[bytes]:
        """Yields the blocks of outlines that fit, of each kind in turn."""
        for each in filter(None, itertools.chain(*itertools.zip_longest(*self._blocks))):
            if len(each) <= room:
                room -= len(each)
                yield each

    def _read(self, run: Run, entries: dict[str, _Entry]) -> None:
        drafts = [_Draft(next(self._numbers)) for _ in self._blocks]
        for line in read_outline_lines(run.folder / OUTLINES_FILE):
            try:
                outline = json.loads(line)
                entry, parameters = entries[outline["id"]], _parameters(outline)
                description = clipped(outline["description"], LONGEST_DESCRIPTION)
            except (ValueError, LookupError, TypeError):  # It is damaged, or another shard's.
                continue
            if entry.block is not None:
                continue
            draft = drafts[entry.grade]
            entry.description, entry.parameters, entry.block = description, parameters, draft.number
            draft.text += line + b","
            if len(draft.text) > BLOCK_BYTES:
                self._blocks[entry.grade].append(draft.packed())
                drafts[entry.grade] = _Draft(next(self._numbers))
        for blocks, draft in zip(self._blocks, drafts, strict=True):
            blocks.extend([draft.packed()] if draft.text else [])


class _Draft:
    """A _Draft is a block of outlines that is still being filled."""

    def __init__(self, number: int) -> None:
        self.number, self.text = number, bytearray()

    def packed(self) -> bytes:
        return raw_block(f"outlines-{self.number}", zlib.compress(b"[" + self.text[:-1] + b"]"))


def _parameters(outline: dict[str, Any]) -> str:
    """Returns a case's tags, its tensors' types and its parameters, as in "layout=nchw"."""
    graphs = outline["graphs"]
    types = (each["type"] for graph in graphs for each in graph["tensors"].values())
    operations = (each for graph in graphs for each in graph["operations"])
    params = (f"{name}={value}" for each in operations for name, value in each["params"])
    return " ".join(dict.fromkeys([*outline["tags"], *types, *params]))[:LONGEST_PARAMETERS]
