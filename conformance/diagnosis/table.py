"""Tabulates the uses of one operation as rows, and each term as the set of rows where it holds.

A set of rows is an integer with a bit for each row, so that conditions are cheap to combine.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from conformance.diagnosis import terms
from conformance.diagnosis.observations import Fact, Observation, Use
from conformance.diagnosis.quantities import PLAIN, Quantity, derive, relations
from conformance.diagnosis.terms import Term, Terms
from conformance.model import Array
from conformance.ops import OPERATIONS
from conformance.ops.framework.slots import TensorSlot
from conformance.ops.unary import MayOverflow, PartialFunction

Rows: TypeAlias = int
Choices: TypeAlias = dict[Quantity, dict[str, Array]]

ANY_OPERATION = ""
"""This stands for the operation's name in a table whose rows are whole models."""
MAX_RELATED = 6
"""A base class of more operations than this says little of how a driver implements them."""
_OF_SLOT = re.compile(r"(\w+)(|\.\w+| type| is \w+)")


class Table:
    """A Table has a row for each use of one operation. `observations` has each row's result."""

    def __init__(self, op: str, rows: Sequence[tuple[Observation, Use]]) -> None:
        self.op = op
        self.observations = [each for each, _ in rows]
        self._uses = [use for _, use in rows]
        self._kind = OPERATIONS.get(op)
        self.family = self._kind.__module__ if self._kind else op
        self.related_families = _related_families(op) if self._kind else set()
        self.everything = (1 << len(rows)) - 1
        self.passes = self.where(not each.failure for each in self.observations)
        self.lone_rows = self.where(not each.is_graph for each in self.observations)
        self.choices: dict[Quantity, dict[str, Rows]] = {}
        """The rows with each value of a quantity that isn't a number. `terms` fills it."""

    def where(self, flags: Iterable[object]) -> Rows:
        """Returns the rows whose flag is true."""
        return _packed(np.fromiter(flags, bool, len(self.observations)))

    def rows_of(self, observations: Set[Observation]) -> Rows:
        return self.where(each in observations for each in self.observations)

    def members(self, rows: Rows) -> list[Observation]:
        return [self.observations[position] for position in self.positions(rows)]

    def positions(self, rows: Rows) -> list[int]:
        packed = np.frombuffer(rows.to_bytes(len(self.observations) // 8 + 1, "little"), np.uint8)
        return list(np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist())

    @cached_property
    def terms(self) -> dict[Term, Rows]:
        """The rows of each term that holds of at least one failure."""
        with np.errstate(all="ignore"):
            every = ((term, _packed(holds)) for term, holds in self._terms())
            return {term: rows for term, rows in every if rows & ~self.passes}

    def _terms(self) -> Terms:
        flags, choices, numbers = self._columns()
        relaxed = flags.pop(Quantity("relaxed", PLAIN), self._column(False))
        for quantity, values in choices.items():
            if quantity.name == "type":
                yield from terms.of_type(values, relaxed)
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
            if column.size == len(self.observations):
                of_column = terms.of_flag if column.dtype == bool else terms.of_number
                yield from of_column(quantity, column)

    def _element_bytes(self, choices: Choices) -> Array:
        """Returns each row's element size, or NaN unless its input and outputs share one type."""
        sizes = self._column(np.nan)
        types = next((each for quantity, each in choices.items() if quantity.name == "type"), {})
        for main in self._kind.types if self._kind else ():
            assert self._kind
            slots = self._kind.input_slots[0], *self._kind.output_slots
            if all(isinstance(s, TensorSlot) and tuple(s.types(main)) == (main,) for s in slots):
                sizes[types.get(str(main), [])] = main.dtype.itemsize
        return sizes

    def _columns(self) -> tuple[dict[Quantity, Array], Choices, dict[Quantity, Array]]:
        """Returns the quantities' columns in three kinds: flags, choices and numbers."""
        flags: dict[Quantity, Array] = defaultdict(lambda: self._column(False))
        choices: Choices = defaultdict(dict)
        numbers: dict[Quantity, Array] = defaultdict(lambda: self._column(np.nan))
        for (key, stored), rows in self._facts():
            for quantity, value in derive(key, stored):
                if isinstance(value, bool):
                    flags[quantity][rows] |= value
                elif not isinstance(value, str):
                    numbers[quantity][rows] = value
                else:
                    for word in value.split() if key == "follows" else (value,):
                        if word not in choices[quantity]:
                            choices[quantity][word] = self._column(False)
                        choices[quantity][word][rows] = True
        return flags, choices, numbers

    def _facts(self) -> Iterator[tuple[Fact, Array]]:
        """Yields each fact with its rows. The main tensors also appear as "input" and "output"."""
        rows: dict[Fact, list[int]] = defaultdict(list)
        for position, use in enumerate(self._uses):
            for fact in use:
                rows[fact].append(position)
        inputs, output = self._tensors()
        aliases = {output: "output"} | ({} if "input" in inputs else {inputs[0]: "input"})
        aliases |= {"filter": "weights"} if "filter" in inputs else {}
        for (key, value), positions in rows.items():
            where, of_slot = np.array(positions), _OF_SLOT.fullmatch(key)
            name, rest = key, ""
            if of_slot and _display_name(of_slot[1]) in (*inputs, output):
                name, rest = _display_name(of_slot[1]), of_slot[2]
            for each in dict.fromkeys((name, aliases.get(name, name))):
                yield (each + rest, value), where

    def _tensors(self) -> tuple[list[str], str]:
        """Returns the names of the operation's input tensors, and that of its main output."""
        if self._kind is None:
            return ["input"], "output"
        slots = self._kind.input_slots
        inputs = [_display_name(slot.name) for slot in slots if isinstance(slot, TensorSlot)]
        outputs = [slot.name for slot in self._kind.output_slots]
        return inputs or ["input"], "output" if "output" in outputs else outputs[0]

    def _column(self, value: float) -> Array:
        return np.full(len(self.observations), value)


def _display_name(slot: str) -> str:
    """Returns a slot's name for use in a sentence, where "a" alone would read as an article."""
    return f"input {slot}" if len(slot) == 1 else slot


@cache
def _related_families(op: str) -> set[str]:
    """Returns the modules of ops/ whose code an operation shares through its base classes."""

    def is_small(base: type) -> bool:
        return sum(issubclass(each, base) for each in OPERATIONS.values()) <= MAX_RELATED

    # That NNAPI leaves some of two operations' results open doesn't make their code alike.
    bases = set(OPERATIONS[op].__mro__) - {MayOverflow, PartialFunction}
    return {base.__module__ for base in bases if is_small(base)}


def tables_of(observations: Iterable[Observation]) -> dict[str, Table]:
    """Returns a table for each operation that occurs in a failure."""
    rows = defaultdict(list)
    for observation in observations:
        for op, use in observation.uses:
            rows[op].append((observation, use))
    return {op: Table(op, each) for op, each in rows.items() if any(o.failure for o, _ in each)}


def table_of_models(observations: Iterable[Observation]) -> Table:
    """Returns a table with a row for each whole model, for faults that belong to no operation."""
    return Table(ANY_OPERATION, [(each, _summary(each)) for each in observations])


def _summary(observation: Observation) -> Use:
    """Returns a model's facts that mean the same whatever its operations are."""
    of_graphs = "type", "operations", "model inputs", "model outputs"
    common = of_graphs if observation.is_graph else ("type", "layout", "input", "output")
    facts = {key: value for key, value in observation.uses[-1][1] if key in common}
    for _, use in observation.uses:
        for key, value in use:
            if value is True and key.startswith(("relaxed", "a ", "an ", "one ", "it is ")):
                facts[key] = True
    return tuple(facts.items())


def _packed(flags: Array) -> Rows:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
