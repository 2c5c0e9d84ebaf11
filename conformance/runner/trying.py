"""Puts cases that were made in code to one target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.cases import Case
from conformance.runner import verdicts
from conformance.runner.answers import answer
from conformance.targets.protocol import Mode, Preference, Target


def try_cases(
    cases: Sequence[Case],
    target: Target,
    *,
    mode: Mode = Mode.SYNC,
    timeout: float = 60,
    preference: Preference | None = None,
) -> Iterator[verdicts.Judged]:
    """As one batch. One verdict for each case, in order."""
    answers = [answer(case, max(timeout, 60)) for case in cases]
    unsent = [
        verdicts.judge_unsent(each, verdicts.judge_reference(each).result, target.identity)
        for each in answers
    ]
    sent = [each.job() for each, verdict in zip(answers, unsent, strict=True) if not verdict]
    outcomes = target.run([replace(job, mode=mode, preference=preference) for job in sent], timeout)
    for each, verdict in zip(answers, unsent, strict=True):
        yield verdict or verdicts.judge_outcome(each, target.identity, next(outcomes))
