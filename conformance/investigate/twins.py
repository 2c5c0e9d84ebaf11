"""Finds a reduced case's twin, which differs from it in one thing and passes."""

from collections.abc import Iterator
from itertools import islice

from conformance.diagnosis.condition import Condition
from conformance.diagnosis.quantities import Quantity
from conformance.diagnosis.siblings import are_related
from conformance.investigate.evidence import Evidence
from conformance.investigate.experiments import Trial
from conformance.investigate.trials import ChangedTrial, TrialMaker
from conformance.ops import OPERATIONS

MOST_RUN, MOST_COMPARED, MOST_MADE = 4, 12, 100
"""Of so many changes that are made on the host, so many are compared, and so many are run."""


def find_twin(reduced: Trial, condition: Condition, evidence: Evidence) -> ChangedTrial | None:
    twins = list(islice(_possible_twins(reduced, condition, evidence.maker), MOST_RUN))
    done = evidence.run_until([trial for _, trial in twins], 0, lambda each: each.passed)
    return next((twin for twin, each in zip(twins, done, strict=False) if each.passed), None)


def _possible_twins(
    reduced: Trial, condition: Condition, maker: TrialMaker
) -> Iterator[ChangedTrial]:
    """Yields changes that take the case out of the condition: by a term, or by its operation."""

    def is_outside(trial: Trial) -> bool:
        return bool(condition.missed(trial.uses))

    def quantities(trial: Trial) -> set[Quantity]:
        return set((condition.nearest(trial.uses) or trial.uses[0]).quantities.values())

    def distance(changed: ChangedTrial) -> tuple[int, int]:
        missed = condition.missed(changed.trial.uses) or ()
        return len(missed), len(quantities(changed.trial) ^ quantities(reduced))

    for term in sorted(condition.terms, key=lambda term: term.is_type):
        found = maker.across(reduced, condition, term, is_outside, tries=MOST_MADE)
        yield from sorted(islice(found, MOST_COMPARED), key=distance)[:2]
    own = (condition.nearest(reduced.uses) or reduced.uses[0]).op
    for op in OPERATIONS:
        if are_related(op, own) and not condition.covers(op):
            yield from maker.as_operation(reduced, own, op)
