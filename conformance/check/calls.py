"""Plans the calls of one signature, and traces each with the state that the one before it left."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from conformance.check.default_inputs import DefaultInputs, is_switch, sizes_to_try
from conformance.check.samples import Sample
from conformance.check.state import Link
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import Network
from conformance.formats.signature import Signature
from conformance.limits import LimitError
from conformance.model import Array, format_shape
from conformance.phrases import counted

MOST_NAMED = 4
GROWING_BYTES = 16 * 2**20
"""A model whose activations come to more isn't tried at a greater size, which could take hours."""

Values: TypeAlias = Mapping[str, Array]
Tracer: TypeAlias = Callable[[Values, int, Values | None], Network]
"""Traces a call, from its inputs by their tensors' names, a feature level and its variables."""


class Call(NamedTuple):
    """A Call is one run of a signature. `number` counts that signature's calls from 0."""

    signature: str
    sample: str
    number: int
    random_inputs: tuple[str, ...]
    label: str
    """What tells it from the other calls, or "" if there is none."""
    is_replayable: bool = True
    """Whether an app could make it. It couldn't if its variables start from random values."""

    def __str__(self) -> str:
        return self.label


class _State(NamedTuple):
    """A State is what a call leaves: its variables, and values for the next call's inputs."""

    variables: Values
    inputs: Values


class Stream:
    """A Stream has the `calls` of a signature: one for each sample, in order.

    `samples` has the names of the inputs that each one gives, and `read` gives their values.
    `prefix` starts each call's label.
    """

    def __init__(
        self,
        signature: Signature,
        samples: Mapping[Sample, frozenset[str]],
        read: Callable[[Sample], Values],
        links: Sequence[Link],
        seed: int,
        prefix: str,
    ) -> None:
        self.signature, self._read, self._seed, self._prefix = signature, read, seed, prefix
        self._given = dict(samples) or {Sample("", ()): frozenset()}
        later = list(self._given.values())[len(self._given) > 1 :]
        self._links = [it for it in links if not all(it.input.name in each for each in later)]
        self._linked = {link.input.name for link in self._links}
        self._samples = list(self._given) * self._repeats()
        self.calls = list(self._calls())
        self._states: dict[tuple[int, int], _State] = {}
        self._size, self._assumed = 0, list[str]()

    def _repeats(self) -> int:
        """Returns the number of calls that a single sample gets, to show state and branches."""
        given, *others = self._given.values()
        has_switch = any(is_switch(it) and it.name not in given for it in self.signature.inputs)
        if others or not (self._links or has_switch or self.signature.is_stateful):
            return 1
        # A stream's buffers take many calls to fill, so a third call starts from random ones.
        return 3 if self.signature.has_variables and not given else 2

    def _calls(self) -> Iterator[Call]:
        name, inputs = self.signature.name, self.signature.inputs
        for number, sample in enumerate(self._samples):
            is_replayable = len(self._given) > 1 or number < 2
            which = f"call {number + 1}" if is_replayable else "random state"
            which = sample.name if len(self._given) > 1 else which * (len(self._samples) > 1)
            known = self._given[sample] | self._linked
            random = tuple(port.name for port in inputs if port.name not in known)
            label = ", ".join(filter(None, (self._prefix, which)))
            yield Call(name, sample.name, number, random, label, is_replayable)

    def describe(self) -> Iterator[str]:
        """Says where the inputs come from. Open sizes are known once a call has been traced."""
        where, first = self._prefix and f" of {self._prefix}", self._samples[0]
        parts = [f"{_listed(sorted(self._given[first]))} as given"] if first.sources else []
        parts = [counted(len(self._given), "sample")] if first.name else parts
        if random := list({name: 0 for call in self.calls for name in call.random_inputs}):
            parts.append(f"{_listed(random) if parts else 'all'} random, from --seed {self._seed}")
        yield f"Inputs{where}: {'; '.join(parts) or 'none'}."
        if self._assumed:
            yield f"The model leaves sizes open, so this assumes {_listed(self._assumed)}."
        carried = [f"{link.output.name} to {link.input.name}" for link in self._links]
        if carried := carried + ["the model's own"] * self.signature.is_stateful:
            count = counted(sum(call.is_replayable for call in self.calls), "call")
            yield f"State{where} is carried over {count}: {_listed(carried)}."

    def network(self, call: Call, level: int, trace: Tracer) -> Network:
        """Returns a call's layers, or raises FormatError."""
        state = _State({}, {})
        for earlier in (
            self.calls[: call.number] if self._links or self.signature.is_stateful else ()
        ):
            if (earlier.number, level) not in self._states:
                self.network(earlier, level, trace)
            state = self._states[earlier.number, level]
        sample = self._samples[call.number]
        known = dict(self._read(sample))
        for port in self.signature.inputs:
            if port.name in state.inputs and port.takes(state.inputs[port.name]):
                known.setdefault(port.name, state.inputs[port.name])
        variables = state.variables if call.is_replayable else None
        network = self._at_best_size(call, known, lambda inputs: trace(inputs, level, variables))
        results = ((link, network.results[link.position]) for link in self._links)
        passed = {link.input.name: link.passed(it) for link, it in results if it is not None}
        self._states[call.number, level] = _State(network.state, passed)
        self._assumed = self._assumed or [
            f"{port.name} {format_shape(value.shape)}"
            for port, value in zip(self.signature.inputs, network.arguments, strict=True)
            if port.name in call.random_inputs and port.has_open_size
        ]
        return replace(network, output_names=[port.name for port in self.signature.outputs])

    def _at_best_size(
        self, call: Call, known: Values, trace: Callable[[Values], Network]
    ) -> Network:
        """Traces a call with the first size for its open dimensions at which every layer works."""
        ports, errors = self.signature.inputs, []
        best: tuple[int, int, Network] | None = None
        greatest = math.inf
        for size in [self._size] if self._size else sizes_to_try(ports, known, self._linked):
            if size > greatest:
                continue
            defaults = DefaultInputs(ports, known, self._linked, size)
            try:
                with as_format_error(LimitError):
                    network = trace(defaults.completed(self._seed, call.number))
            except FormatError as error:
                errors.append(error)
                continue
            # No size helps a custom operator, or the layers that read its stand-ins.
            guessed = (each for each in network.layers if each.is_guessed)
            failures = len(list(takewhile(lambda each: not each.is_custom, guessed)))
            best = (failures, size, network) if not best or failures < best[0] else best
            if not failures:
                break
            if sum(each.nbytes for each in network.values.values()) > GROWING_BYTES:
                greatest = size
        if not best:
            raise errors[0]
        _, self._size, network = best
        return network


def _listed(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
