"""The commands that look at cases without running them."""

from conformance.cli import options
from conformance.cli.terminal import say


def validate(paths: options.Paths = None, jobs: options.Jobs = None) -> None:
    """Check case files, and report every mistake with its line and column."""
    count = len(_ids(paths, "", None, None, jobs))
    say(f"{count} case{'s are' if count > 1 else ' is'} valid.")


def list_ids(
    paths: options.Paths = None,
    keywords: options.Keywords = "",
    ops: options.Ops = None,
    tags: options.Tags = None,
    jobs: options.Jobs = None,
) -> None:
    """List case ids, one a line."""
    say("\n".join(_ids(paths, keywords, ops, tags, jobs)))


def _ids(
    paths: options.Paths, keywords: str, ops: options.Ops, tags: options.Tags, jobs: options.Jobs
) -> list[str]:
    from conformance.cases import Selection, find_case_files
    from conformance.runner import Workers, case_ids

    selection = Selection(keywords, tuple(ops or ()), tuple(tags or ()))
    with Workers(options.process_count(jobs)) as workers:
        return case_ids(find_case_files(paths or ()), 0, selection, workers)
