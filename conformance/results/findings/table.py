"""Every use of one operation as a row, and each term as the set of rows where it holds.

A set of rows is an integer, with a bit for each.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from conformance.model import Array
from conformance.ops import OPERATIONS
from conformance.ops.definition.slots import TensorSlot
from conformance.results.findings import terms
from conformance.results.findings.quantities import Quantity, derive
from conformance.results.findings.relations import relations
from conformance.results.findings.terms import Term, Terms
from conformance.results.findings.trials import Fact, Step, Trial

Rows: TypeAlias = int

ANY = ""
"""In place of an operation's name, where each row is a whole model."""
LARGEST_KIN = 6
"""A base class of more operations than this says little of how a driver implements them."""
_OF_SLOT = re.compile(r"(\w+)(|\.\w+| type| is \w+)")


class Table:
    def __init__(self, op: str, rows: Sequence[tuple[Trial, Step]]) -> None:
        self.op = op
        self.trials = [trial for trial, _ in rows]
        self._steps = [step for _, step in rows]
        self._kind = OPERATIONS.get(op)
        self.family = self._kind.__module__ if self._kind else op
        self.kin = _kin(op) if self._kind else set()
        self.everything = (1 << len(rows)) - 1
        self.passes = self.where(not trial.failure for trial in self.trials)
        self.singles = self.where(not trial.is_graph for trial in self.trials)
        self.choices: dict[Quantity, dict[str, Rows]] = {}
        """The rows with each value of a quantity that isn't a number. `terms` fills it."""

    def where(self, flags: Iterable[object]) -> Rows:
        return _packed(np.fromiter(flags, bool, len(self.trials)))

    def members(self, rows: Rows) -> list[Trial]:
        return [self.trials[position] for position in self.positions(rows)]

    def positions(self, rows: Rows) -> list[int]:
        packed = np.frombuffer(rows.to_bytes(len(self.trials) // 8 + 1, "little"), np.uint8)
        return list(np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist())

    @cached_property
    def terms(self) -> dict[Term, Rows]:
        """Those that hold of some failure."""
        found: dict[Term, Rows] = {}
        with np.errstate(all="ignore"):
            for term, holds in self._terms():
                if (rows := _packed(holds)) & ~self.passes:
                    found[term] = rows
        return found

    def _terms(self) -> Terms:
        flags, choices, numbers = self._columns()
        relaxed = next((flags.pop(q) for q in list(flags) if q.name == "relaxed"), None)
        for quantity, values in choices.items():
            if quantity.name == "type":
                yield from terms.of_type(values, self._blank(False) if relaxed is None else relaxed)
                continue
            self.choices[quantity] = {value: _packed(holds) for value, holds in values.items()}
            yield from terms.of_choice(quantity, values)
        for quantity, holds in flags.items():
            yield from terms.of_flag(quantity, holds)
        for quantity, column in numbers.items():
            yield from terms.of_number(quantity, column)
        inputs, output = self._tensors()
        by_name = {quantity.name: column for quantity, column in (flags | numbers).items()}
        by_name["element bytes"] = self._element_bytes(choices)
        broadcasts = bool(self._kind and self._kind.elementwise)
        for quantity, column in relations(by_name, inputs[:3], output, broadcasts=broadcasts):
            if column.size == len(self.trials):
                of_column = terms.of_flag if column.dtype == bool else terms.of_number
                yield from of_column(quantity, column)

    def _element_bytes(self, choices: dict[Quantity, dict[str, Array]]) -> Array:
        """Where the first input and the output both have the operation's own type."""
        sizes = self._blank(np.nan)
        types = next((each for quantity, each in choices.items() if quantity.name == "type"), {})
        for main in self._kind.types if self._kind else ():
            assert self._kind
            slots = self._kind.input_slots[0], *self._kind.output_slots
            if all(isinstance(s, TensorSlot) and tuple(s.types(main)) == (main,) for s in slots):
                sizes[types.get(str(main), [])] = main.dtype.itemsize
        return sizes

    def _columns(
        self,
    ) -> tuple[dict[Quantity, Array], dict[Quantity, dict[str, Array]], dict[Quantity, Array]]:
        flags: dict[Quantity, Array] = defaultdict(lambda: self._blank(False))
        choices: dict[Quantity, dict[str, Array]] = defaultdict(dict)
        numbers: dict[Quantity, Array] = defaultdict(lambda: self._blank(np.nan))
        for (key, stored), rows in self._facts():
            for quantity, value in derive(key, stored):
                if isinstance(value, bool):
                    flags[quantity][rows] |= value
                elif not isinstance(value, str):
                    numbers[quantity][rows] = value
                else:
                    for word in value.split() if key == "follows" else (value,):
                        if word not in choices[quantity]:
                            choices[quantity][word] = self._blank(False)
                        choices[quantity][word][rows] = True
        return flags, choices, numbers

    def _facts(self) -> Iterator[tuple[Fact, Array]]:
        """The first tensors also stand as "input" and "output", as other operations name them."""
        rows: dict[Fact, list[int]] = defaultdict(list)
        for position, step in enumerate(self._steps):
            for fact in step:
                rows[fact].append(position)
        inputs, output = self._tensors()
        aliases = {output: "output"} | ({} if "input" in inputs else {inputs[0]: "input"})
        aliases |= {"filter": "weights"} if "filter" in inputs else {}
        for (key, value), positions in rows.items():
            where, of_slot = np.array(positions), _OF_SLOT.fullmatch(key)
            is_tensor = of_slot and _spoken(of_slot[1]) in (*inputs, output)
            name, rest = (_spoken(of_slot[1]), of_slot[2]) if of_slot and is_tensor else (key, "")
            for each in dict.fromkeys((name, aliases.get(name, name))):
                yield (each + rest, value), where

    def _tensors(self) -> tuple[list[str], str]:
        if self._kind is None:
            return ["input"], "output"
        inputs = [_spoken(s.name) for s in self._kind.input_slots if isinstance(s, TensorSlot)]
        outputs = [slot.name for slot in self._kind.output_slots]
        return inputs or ["input"], "output" if "output" in outputs else outputs[0]

    def _blank(self, value: float) -> Array:
        return np.full(len(self.trials), value)


def _spoken(slot: str) -> str:
    """Alone, "a" would read as an article."""
    return f"input {slot}" if len(slot) == 1 else slot


@cache
def _kin(op: str) -> set[str]:
    """The families whose code an operation shares."""

    def is_small(base: type) -> bool:
        return sum(issubclass(each, base) for each in OPERATIONS.values()) <= LARGEST_KIN

    return {base.__module__ for base in OPERATIONS[op].__mro__ if is_small(base)}


def tables_of(trials: Iterable[Trial]) -> dict[str, Table]:
    rows = defaultdict(list)
    for trial in trials:
        for op, step in trial.steps:
            rows[op].append((trial, step))
    return {op: Table(op, each) for op, each in rows.items() if any(t.failure for t, _ in each)}


def table_of_models(trials: Iterable[Trial]) -> Table:
    """For faults that belong to no operation."""
    return Table(ANY, [(trial, _summary(trial)) for trial in trials])


def _summary(trial: Trial) -> Step:
    """What holds of any step, and what all operations, or all graphs, have."""
    of_graphs = "type", "operations", "model inputs", "model outputs"
    common = of_graphs if trial.is_graph else ("type", "layout", "input", "output")
    facts = {key: value for key, value in trial.steps[-1][1] if key in common}
    for _, step in trial.steps:
        for key, value in step:
            if value is True and key.startswith(("relaxed", "a ", "an ", "one ", "it is ")):
                facts[key] = True
    return tuple(facts.items())


def _packed(flags: Array) -> Rows:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
