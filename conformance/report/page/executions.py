"""Makes the tables that set a failure's executions side by side: their answers and their inputs."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

import numpy as np

from conformance.cases import Case
from conformance.judge.difference import errors
from conformance.model import Array
from conformance.results import Result
from conformance.results.evidence import load_extra, load_output
from conformance.results.records import Turn

MOST_ROWS = 24
MOST_TABLES = 4
MOST_ELEMENTS = 2**22
HEADINGS = {Turn.FIRST: "First", Turn.OTHER: "Second, on other inputs", Turn.LAST: "Last"}


def executions_of(result: Result, case: Case, folder: Path) -> dict[str, object] | None:
    """Returns the tables, or None if one execution showed the failure."""
    outputs = [n for n in range(len(case.model.main.outputs)) if n not in case.ignored]
    answers = {n: _answers(folder, n) for n in outputs}
    has_other = any(Turn.OTHER in each for each in answers.values()) or result.turn is Turn.OTHER
    is_about_other = result.turn is Turn.OTHER or any(map(_repeats_the_other, answers.values()))
    tables = list(islice(_answer_tables(result, case, folder, answers), MOST_TABLES))
    inputs = list(islice(_input_tables(case, folder), MOST_TABLES * is_about_other))
    between = ", second with other inputs," if has_other else ""
    summary = f"One compilation was executed first with the case's inputs{between} and last with"
    if not (tables or inputs):
        return None
    return {"summary": f"{summary} the case's again.", "answers": tables, "inputs": inputs}


def _answers(folder: Path, position: int) -> dict[Turn, Array]:
    stored = {turn: load_extra(folder, turn, position) for turn in Turn}
    return {turn: a for turn, a in stored.items() if a is not None and a.size <= MOST_ELEMENTS}


def _repeats_the_other(answers: Mapping[Turn, Array]) -> bool:
    """Whether the last answer is stale: that of the other inputs, and not the first."""
    first, other, last = (answers[turn].tobytes() if turn in answers else None for turn in Turn)
    return last is not None and last == other != first


def _answer_tables(
    result: Result, case: Case, folder: Path, answers: Mapping[int, Mapping[Turn, Array]]
) -> Iterator[dict[str, object]]:
    is_of_other, judged = result.turn is Turn.OTHER, {each.output for each in result.differences}
    for position, given in answers.items():
        name = case.model.main.output_operands[position].name
        later = Turn.OTHER if is_of_other else Turn.LAST
        if not {Turn.FIRST, later} <= given.keys() or (is_of_other and name not in judged):
            continue
        turns = list(Turn) if not is_of_other and _repeats_the_other(given) else [Turn.FIRST, later]
        columns = {HEADINGS[turn]: given[turn] for turn in turns}
        if tensors := load_output(folder, position):
            columns["Right on other inputs" if is_of_other else "Right"] = tensors.expected
        if len({each.shape for each in columns.values()}) > 1:
            continue
        first, second = given[Turn.FIRST].ravel(), given[later].ravel()
        with np.errstate(all="ignore"):
            differs = (first != second) & ~(np.isnan(first) & np.isnan(second))
            right = tensors.expected.ravel() if is_of_other and tensors else first
            gaps = np.nan_to_num(abs(errors(right, second)), nan=np.inf)
        if not (is_of_other or differs.any()):
            continue
        between = f"between the first and the {'second' if is_of_other else 'last'} answer"
        caption = f"{np.count_nonzero(differs):,} of {differs.size:,} elements differ {between}."
        if not differs.any():
            caption = "The second answer is the same as the first."
        rows = np.arange(differs.size)
        if differs.size > MOST_ROWS:
            rows = rows if is_of_other else rows[differs]
            rows = rows[np.argsort(-gaps[rows], kind="stable")[:MOST_ROWS]]
            caption += f" These {rows.size} are the furthest {'off' if is_of_other else 'apart'}."
        yield _table(f"Answers: {name}", columns, rows, differs, caption)


def _input_tables(case: Case, folder: Path) -> Iterator[dict[str, object]]:
    """Yields the start of each input that was changed for the second execution."""
    for position, own in enumerate(case.inputs):
        other = load_extra(folder, "other_input", position)
        if own is None or other is None or own.tobytes() == other.tobytes():
            continue
        rows = np.arange(min(own.size, MOST_ROWS))
        caption = f"The first {rows.size} of {own.size:,}. " * (own.size > MOST_ROWS)
        caption += f"The saved case has them in other_input_{position}.npy."
        columns = {"The case's": own, "The other inputs": other}
        title = f"Input: {case.model.main.input_operands[position].name}"
        yield _table(title, columns, rows, np.zeros(rows.size, bool), caption)


def _table(
    title: str, columns: Mapping[str, Array], rows: Array, is_marked: Array, caption: str
) -> dict[str, object]:
    shape = next(iter(columns.values())).shape
    cells = [
        [
            list(map(int, np.unravel_index(row, shape))),
            bool(is_marked[row]),
            *(str(each.flat[row]) for each in columns.values()),
        ]
        for row in rows.tolist()
    ]
    return {"title": title, "headings": list(columns), "rows": cells, "caption": caption}
