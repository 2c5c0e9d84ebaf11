"""Puts stretches of a model to one target, each once, and records what comes of them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.reference.validation import RELAXED_LEVEL
from conformance.results import Result
from conformance.runner.exercises import Exercise, prepare
from conformance.runner.trying import attempts
from conformance.runner.verdicts import Judged
from conformance.search.checking.distance import Distance, distance
from conformance.search.checking.ledger import Ledger
from conformance.search.checking.options import CheckOptions
from conformance.search.checking.stretches import Stretch, Wiring
from conformance.targets.protocol import Target

BATCH_BYTES = 64 * 2**20
"""The layers of a MobileNet in float32 fit in one batch."""
LAYERS_PER_TIMEOUT = 30
"""Compiling a long stretch takes long, and that is no hang."""


class Trial(NamedTuple):
    result: Result
    distance: Distance

    @property
    def is_suspect(self) -> bool:
        return self.distance.is_far and not self.result.verdict.fails


class Trials:
    def __init__(
        self, wiring: Wiring, target: Target, options: CheckOptions, ledger: Ledger
    ) -> None:
        self.done: dict[Stretch, Trial] = {}
        self._wiring = wiring
        self._target = target
        self._options = options
        self._ledger = ledger
        self._unrecorded: dict[Stretch, Judged] = {}

    def run(
        self, stretches: Iterable[Stretch], *, recorded: bool = True
    ) -> Iterator[tuple[Stretch, Trial]]:
        """Gives each as soon as it is known."""
        wanted = dict.fromkeys(stretches)
        new = [stretch for stretch in wanted if stretch not in self.done]
        yield from [(each, self.done[each]) for each in wanted if each in self.done]
        self._ledger.expect(self._target.identity.name, len(new) * recorded)
        for stretch, judged, how_far in self._tried(new):
            if not recorded:
                self._unrecorded[stretch] = judged
            self.done[stretch] = Trial(
                self._ledger.add(judged) if recorded else judged.result, how_far
            )
            yield stretch, self.done[stretch]

    def record(self, stretch: Stretch) -> None:
        """One that ran unrecorded, and has turned out to matter."""
        if judged := self._unrecorded.pop(stretch, None):
            self._ledger.expect(self._target.identity.name, 1)
            self.done[stretch] = self.done[stretch]._replace(result=self._ledger.add(judged))

    def record_unoffered(self) -> None:
        """The layers that never reach the accelerator."""
        layers, names = self._wiring.network.layers, self._wiring.names
        positions = [at for at in range(len(layers)) if at not in self._wiring.graphs]
        self._ledger.expect(self._target.identity.name, len(positions))
        for position in positions:
            layer = layers[position]
            verdict = Verdict.SKIPPED if layer.is_reached else Verdict.NOT_RUN
            judged = self._unsent(names[position], verdict, layer.obstacle or layer.bypass)
            self.done[Stretch((position,))] = Trial(self._ledger.add(judged), Distance())

    def timeout(self, stretch: Stretch) -> float:
        return self._options.run.timeout * math.ceil(len(stretch.layers) / LAYERS_PER_TIMEOUT)

    def _tried(self, stretches: Sequence[Stretch]) -> Iterator[tuple[Stretch, Judged, Distance]]:
        # Android 8.1 has no relaxed mode, and apps go on without it.
        relaxed = self._options.relaxed and self._target.identity.runtime_level >= RELAXED_LEVEL
        batch: dict[Stretch, Exercise] = {}
        size = 0
        for stretch in stretches:
            try:
                case = self._wiring.case(stretch, relaxed=relaxed)
            except (InvalidModelError, LimitError) as error:
                name = self._wiring.name(stretch)
                yield stretch, self._unsent(name, Verdict.NOT_RUN, str(error)), Distance()
                continue
            if batch and size + case.byte_size > BATCH_BYTES:
                yield from self._sent(batch)
                batch, size = {}, 0
            timeout = max(self.timeout(stretch), self._options.run.reference_timeout)
            batch[stretch], size = prepare(case, timeout), size + case.byte_size
        if batch:
            yield from self._sent(batch)

    def _sent(self, batch: dict[Stretch, Exercise]) -> Iterator[tuple[Stretch, Judged, Distance]]:
        work = [(exercise, self._options.mode) for exercise in batch.values()]
        made = attempts(
            work, self._target, max(map(self.timeout, batch)), self._options.run.preference
        )
        for stretch, attempt in zip(batch, made, strict=True):
            yield stretch, attempt.judged(), distance(attempt)

    def _unsent(self, name: str, verdict: Verdict, message: str) -> Judged:
        target, mode = self._target.identity.name, self._options.mode.value
        return Judged(Result(name, target, mode, verdict, verdict, (), message=message), None)
