"""What a reduction leaves behind: a short case file, and the same case as a C program."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from conformance.cases import Case
from conformance.cases.dump.graph import LONGEST_INLINE
from conformance.cases.dump.writer import write_readable
from conformance.choices import Mode
from conformance.evaluate import PreparedCase, Settings, prepare
from conformance.formats.c_program import c_program
from conformance.formats.errors import FormatError
from conformance.formats.output import atomic_write
from conformance.judge import Verdict
from conformance.reduce.reducer import Reduction, reduce_case
from conformance.results.writer import write_whole
from conformance.targets.protocol import Target

MOST_OPERATIONS_NAMED = 3


def reduce_into(
    folder: Path,
    stem: str,
    case: Case,
    target: Target,
    *,
    verdict: Verdict | None = None,
    mode: Mode = Mode.SYNC,
    settings: Settings | None = None,
) -> tuple[Reduction, list[Path]]:
    """However the search ends, the smallest case so far is written, if it failed again."""
    gains: list[Reduction] = []
    try:
        last = reduce_case(
            case,
            target,
            verdict=verdict,
            mode=mode,
            settings=settings,
            progress=gains.append,
        )
    finally:
        paths = write_repro(gains[-1], folder, stem) if gains and gains[-1].reproduced else []
    return last, paths


def write_repro(reduction: Reduction, folder: Path, stem: str) -> list[Path]:
    """There is no C program where it could blame a correct driver, or never fail."""
    exercise = prepare(reduction.case, Settings())
    case, result = _presentable(reduction, exercise), reduction.judged.result
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{stem}.yaml"]
    with atomic_write(paths[0], folder, force=True) as draft:
        write_readable([case], draft)
    with suppress(FormatError):
        program = c_program(
            exercise.in_mode(Mode(result.mode)).case,
            accelerator=reduction.accelerator,
            mode=result.mode,
            preference=reduction.preference,
            other_inputs=exercise.other.inputs if exercise.other else None,
        )
        paths.append(folder / f"{stem}.c")
        write_whole(paths[-1], [program.encode()])
    return paths


def _presentable(reduction: Reduction, exercise: PreparedCase) -> Case:
    """Named for what goes wrong, with the right answers where they are short and certain."""
    case, result, answer = reduction.case, reduction.judged.result, exercise.expected
    mode = "" if result.mode == Mode.SYNC else f" with --mode {result.mode}"
    description = f"{result.verdict} on {result.target}{mode}: {result.message}"
    if case.expect_error:
        return replace(case, description=description)
    words = [*case.model.operation_names[:MOST_OPERATIONS_NAMED], result.verdict]
    name = "_".join(words).lower()
    expected = tuple(
        values if values.size <= LONGEST_INLINE and nondeterminism is None else None
        for values, nondeterminism in zip(
            answer.outcome.outputs, answer.nondeterminism, strict=True
        )
    )
    return replace(case, id=name, name=name, description=description, expected=expected, tags=())
