"""Writes the result of a reduction: a short case file, and the same case as a C program."""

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
from conformance.reduce.reducer import Reduction
from conformance.results.writer import write_atomically

MOST_OPERATIONS_NAMED = 3


def write_repro(reduction: Reduction, folder: Path, stem: str) -> list[Path]:
    """Returns the files written. The program is left out if its verdict could be wrong."""
    prepared = prepare(reduction.case, Settings())
    case, result = _named_case(reduction, prepared), reduction.judged.result
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{stem}.yaml"]
    with atomic_write(paths[0], folder, force=True) as temporary:
        write_readable([case], temporary)
    with suppress(FormatError):
        program = c_program(
            prepared.in_mode(Mode(result.mode)).case,
            accelerator=reduction.accelerator,
            mode=result.mode,
            preference=reduction.preference,
            other_inputs=prepared.other.inputs if prepared.other else None,
        )
        paths.append(folder / f"{stem}.c")
        write_atomically(paths[-1], [program.encode()])
    return paths


def _named_case(reduction: Reduction, prepared: PreparedCase) -> Case:
    """Names the case for its failure, and adds the right answers if they are short and certain."""
    case, result, reference = reduction.case, reduction.judged.result, prepared.expected
    mode = "" if result.mode == Mode.SYNC else f" with --mode {result.mode}"
    description = f"{result.verdict} on {result.target}{mode}: {result.message}"
    if case.expect_error:
        return replace(case, description=description)
    words = [*case.model.operation_names[:MOST_OPERATIONS_NAMED], result.verdict]
    name = "_".join(words).lower()
    expected = tuple(
        values if values.size <= LONGEST_INLINE and nondeterminism is None else None
        for values, nondeterminism in zip(
            reference.outcome.outputs, reference.nondeterminism, strict=True
        )
    )
    return replace(case, id=name, name=name, description=description, expected=expected, tags=())
