"""Writes what a vendor is sent: a reduced case as a short case file, and as a program."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from conformance.cases import Case
from conformance.cases.dump.graph import LONGEST_INLINE
from conformance.cases.dump.writer import write_readable
from conformance.choices import Mode, Preference
from conformance.diagnosis.explanation import Explanation
from conformance.diagnosis.finding import sentence_of
from conformance.evaluate import PreparedCase, Settings, prepare
from conformance.formats.c_program import c_program
from conformance.formats.errors import FormatError
from conformance.formats.output import atomic_write
from conformance.investigate.experiments import Experiment, Trial
from conformance.results.writer import write_atomically
from conformance.runtimes.litert import LITERT
from conformance.targets.protocol import Identity

MOST_OPERATIONS_NAMED = 3
MOST_VALUES, MOST_UNFINISHED_VALUES = 2**20, 2**18
"""A case with more gets no C program, in which each value takes about 60 bytes."""


def write_repro(
    reduced: Experiment,
    explanation: Explanation,
    target: Identity,
    path: Path,
    preference: Preference | None = None,
) -> list[Path]:
    """Writes the case file `path`, and a program beside it unless its verdict could be wrong."""
    result, prepared = reduced.result, prepare(reduced.trial.case, Settings())
    description = f"{result.verdict} on {target.name}{_in_mode(result.mode)}: {result.message}"
    header = [
        *_finding(explanation),
        *target_lines(target),
        f"Reduced from the case {explanation.id}{_in_mode(explanation.mode)}",
        f"This case gives {description}",
    ]
    if explanation.difference:
        header.append(f"It passes with this one change: {explanation.difference}")
    _write_case(_named(prepared, result.verdict, description), header, path)
    most = MOST_VALUES if explanation.is_finished else MOST_UNFINISHED_VALUES
    if target.runtime is not LITERT and _value_count(prepared) > most:
        return [path]
    return [path, *write_program(prepared, result.mode, target, header, path, preference)]


def write_program(
    prepared: PreparedCase,
    mode: str,
    target: Identity,
    header: Sequence[str],
    path: Path,
    preference: Preference | None,
) -> list[Path]:
    """Writes a program beside the case file `path`, unless its verdict could be wrong."""
    other_inputs = prepared.other.inputs if prepared.other else None
    case = replace(prepared.in_mode(Mode(mode)).case, id=path.stem)
    with suppress(FormatError):
        if target.runtime is LITERT:
            from conformance.formats.tflite import write_litert_repro  # It needs an extra.

            return write_litert_repro(
                case, path.parent, path.stem, target.accelerator, header, other_inputs
            )
        program = c_program(
            replace(case, description="\n".join(header)),
            accelerator=target.accelerator,
            mode=mode,
            preference=preference,
            other_inputs=other_inputs,
        )
        write_atomically(path.with_suffix(".c"), [program.encode()])
        return [path.with_suffix(".c")]
    return []


def write_twin(twin: Trial, explanation: Explanation, target: Identity, path: Path) -> None:
    description = f"passes on {target.name}{_in_mode(twin.mode)}, with {explanation.difference}"
    header = [*_finding(explanation), f"This is the reduced case's twin. It {description}"]
    _write_case(_named(prepare(twin.case, Settings()), "twin", description), header, path)


def _value_count(prepared: PreparedCase) -> int:
    case = prepared.case
    constants = (each.value for graph in case.model.graphs for each in graph.operands)
    tensors = *case.inputs, *constants, *prepared.expected.outcome.outputs
    return sum(each.size for each in tensors if each is not None)


def _in_mode(mode: str) -> str:
    return "" if mode == Mode.SYNC else f" with --mode {mode}"


def _finding(explanation: Explanation) -> Iterator[str]:
    if explanation.condition:
        sentence = sentence_of(explanation.condition, explanation.kind)
        yield f"Finding: {sentence}{'' if explanation.confirmed else ' (unconfirmed)'}"
    elif explanation.is_unstable:
        yield "Finding: this case is unstable. It failed {} of {} reruns".format(
            *explanation.reruns
        )


def target_lines(target: Identity) -> Iterator[str]:
    """Yields the lines that tell a vendor which phone and driver failed."""
    android = target.android_version and f"Android {target.android_version}"
    if phone := ", ".join(filter(None, [target.model, android, target.fingerprint])):
        yield f"Phone: {phone}"
    yield f"Driver: {target.accelerator or target.name} {target.accelerator_version}".strip()


def _write_case(case: Case, header: Sequence[str], path: Path) -> None:
    printable = ("".join(c if c.isprintable() else " " for c in line) for line in header)
    comment = "".join(f"# {line}\n" for line in printable).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path, path.parent, force=True) as temporary:
        write_readable([case], temporary)
        temporary.write_bytes(comment + temporary.read_bytes())


def _named(prepared: PreparedCase, ending: str, description: str) -> Case:
    """Names the case for its operations, and adds right answers that are short and certain."""
    case, reference = prepared.case, prepared.expected
    if case.expect_error:
        return replace(case, description=description)
    name = "_".join([*case.model.operation_names[:MOST_OPERATIONS_NAMED], ending]).lower()
    expected = tuple(
        values if values.size <= LONGEST_INLINE and nondeterminism is None else None
        for values, nondeterminism in zip(
            reference.outcome.outputs, reference.nondeterminism, strict=True
        )
    )
    return replace(case, id=name, name=name, description=description, expected=expected, tags=())
