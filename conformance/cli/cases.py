"""Defines `validate`, `list`, `inspect`, `ops` and `schema`, none of which writes a run."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from conformance.cli import options
from conformance.cli.terminal import say
from conformance.errors import UsageError

MOST_REASONS = 10


def validate(paths: options.Paths = None, jobs: options.Jobs = None) -> None:
    """Check case files, and report every mistake with its line and column.

    If NNAPI or LiteRT can't express some of the cases, it says which, and why.
    """
    given = options.for_run(locals())
    from conformance.cases import find_case_files
    from conformance.runner import RunOptions, Workers, spool_files

    asked = RunOptions(**given)
    with Workers(asked.jobs) as workers:
        refs = spool_files(find_case_files(asked.paths), asked, workers).refs
    say(f"{len(refs)} case{'s are' if len(refs) > 1 else ' is'} valid.")
    gaps = {
        "NNAPI": [(ref.id, ref.nnapi_gap) for ref in refs if ref.nnapi_gap],
        "LiteRT": [(ref.id, ref.litert_gap) for ref in refs if ref.litert_gap],
    }
    if any(gaps.values()):
        for runtime, skipped in gaps.items():
            ending = ", and skips:" if skipped else "."
            say(f"{runtime} takes {len(refs) - len(skipped)}{ending}")
            for line in _by_reason(skipped):
                say(f"  {line}")


def _by_reason(skipped: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Yields a line for each of the commonest reasons, which names its first case."""
    first = {reason: case for case, reason in reversed(skipped)}
    commonest = Counter(reason for _, reason in skipped).most_common(MOST_REASONS)
    for reason, count in commonest:
        yield first[reason] + f" and {count - 1} more" * (count > 1) + f": {reason}"
    if rest := len(skipped) - sum(count for _, count in commonest):
        yield f"{rest} more, for other reasons; `conformance inspect CASE` gives each"


def list_ids(
    paths: options.Paths = None,
    keywords: options.Keywords = "",
    ops: options.Ops = None,
    tags: options.Tags = None,
    jobs: options.Jobs = None,
) -> None:
    """List case ids, one a line. It builds no model; `validate` checks those."""
    given = options.for_run(locals())
    from conformance.cases import find_case_files
    from conformance.runner import RunOptions, Workers, list_files

    asked = RunOptions(**given)
    with Workers(asked.jobs) as workers:
        say("\n".join(list_files(find_case_files(asked.paths), asked.selection, workers)))


def inspect(
    case: Annotated[str, Argument(help="A case file, or the end of a case's id.")],
    paths: options.Paths = None,
    keywords: options.Keywords = "",
) -> None:
    """Show a case's graph: each tensor's type, shape, bytes and lifetime, and peak memory."""
    from conformance.cases import Selection, load_cases
    from conformance.cases.ids import SUFFIXES
    from conformance.cli.inspect_output import describe_case

    if Path(case).suffix.lower() in SUFFIXES or Path(case).is_dir():
        found = load_cases([case, *(paths or ())], selection=Selection(keywords))
    else:
        found = load_cases(paths or (), selection=Selection(keywords, ids=(case,)))
    if not found:
        raise UsageError(f"no case matches {case}; `conformance list` gives the ids")
    say("\n\n".join("\n".join(describe_case(each)) for each in found))


def ops(
    name: Annotated[str | None, Argument(help="An operation.")] = None,
    markdown: Annotated[
        bool, Option("--markdown", help="Print the table of all operations in Markdown.")
    ] = False,
) -> None:
    """List the operations, or show one's runtimes, signatures, types and an example."""
    from conformance.cases.syntax.schema import parse_op
    from conformance.cli import ops_output
    from conformance.ops import OPERATIONS

    if name is None:
        say("\n".join(ops_output.markdown_table() if markdown else ops_output.list_operations()))
        return
    try:
        op = OPERATIONS[parse_op(name)]
    except ValueError as error:
        raise UsageError(str(error)) from None
    say("\n".join(ops_output.describe_operation(op)))


def schema() -> None:
    """Print the JSON Schema of case files, for editors."""
    from conformance.cases.json_schema import json_schema

    say(json.dumps(json_schema(), indent=2))
