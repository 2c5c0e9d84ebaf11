"""Collects case files as pytest items, one for each case, and turns results into outcomes."""

import os
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest
from pydantic import TypeAdapter, ValidationError

from conformance import resources
from conformance.cases import Case, CaseFile, Mistake, Selection, load_file
from conformance.cases.gtest import gtest_lines
from conformance.cases.ids import SUFFIXES
from conformance.cases.load.loader import duplicate_ids, is_run_folder
from conformance.choices import Mode
from conformance.errors import ConformanceError
from conformance.judge import Verdict
from conformance.pytest_plugin.batch_runner import BatchRunner
from conformance.pytest_plugin.ending import SessionEnding, attach
from conformance.pytest_plugin.run_folder import RunFolder, attach_evidence
from conformance.results import Result, ResultWithEvidence
from conformance.runner import RunOptions, modes_named

RUNNER = pytest.StashKey[BatchRunner]()


class ConformancePlugin:
    """ConformancePlugin has the hooks that collect case files and pass their results on."""

    def __init__(self, config: pytest.Config) -> None:
        worker = getattr(config, "workerinput", {})
        self._out = config.getoption("conformance_out")
        try:
            runner = config.stash[RUNNER] = BatchRunner(_run_options(config), worker)
            if self._out and not worker:
                folder = config.invocation_params.dir / self._out
                config.pluginmanager.register(RunFolder(folder, runner.options))
        except ConformanceError as error:
            raise pytest.UsageError(str(error)) from None
        config.add_cleanup(runner.cleanup.close)
        if not worker:
            config.pluginmanager.register(SessionEnding(runner.options, runner.baseline))
        self._patterns = config.getini("conformance_files")
        given = [config.invocation_params.dir / each.partition("::")[0] for each in config.args]
        folders = (Path(os.path.normpath(each if each.is_dir() else each.parent)) for each in given)
        self._roots = [each for each in folders if each != resources.SUITES]
        self._root = Path(os.path.commonpath(self._roots or [config.invocation_params.dir]))
        if config.getoption("--conformance-bundled"):
            is_typed = config.args_source is config.ArgsSource.ARGS
            config.args = [*(config.args if is_typed else ()), str(resources.SUITES)]

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "CaseModule | None":
        is_wanted = file_path.suffix.lower() in SUFFIXES and (
            parent.session.isinitpath(file_path)
            or file_path.is_relative_to(resources.SUITES)
            or any(map(file_path.match, self._patterns or ["[!.]*"]))
        )
        if not is_wanted:
            return None
        roots = resources.SUITES, self._root, file_path.anchor
        below = next(file_path.relative_to(r) for r in roots if file_path.is_relative_to(r))
        prefix = below.with_suffix("").as_posix()
        return CaseModule.from_parent(parent, path=file_path, prefix=prefix)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Leaves out run folders, whose saved failures are collected only if they are named."""
        return is_run_folder(collection_path) or None

    @pytest.hookimpl(tryfirst=True)  # Before -k leaves any out.
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """Tells the baseline which ids are whole: those that `conformance run` would give."""
        baseline, ids = config.stash[RUNNER].baseline, [case.id for case in _cases(items)]
        files = {CaseFile.of(case.id, case.location.file) for case in _cases(items)}
        baseline.locate(files)
        baseline.anchor(ids)
        folders = [file.path.parent for file in files]
        roots = [*self._roots, Path(os.path.commonpath(folders))] if folders else []
        for root in sorted(roots, key=lambda each: len(each.parts)):  # The first wins.
            if self._root in root.parents:
                baseline.anchor(ids, root=f"{root.relative_to(self._root).as_posix()}/")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CaseItem) and report.when == "call":
            targets, judged, item.judged = item.config.stash[RUNNER].targets, item.judged, []
            attach(report, [each.result for each in judged], targets, item.path)
            if self._out:
                attach_evidence(report, judged, targets)
        return report


def _run_options(config: pytest.Config) -> RunOptions:
    names = "baseline", "seed", "timeout", "tolerance", "transport", "nnapi_library", "litert"
    given = {name: config.getoption(f"conformance_{name}") for name in names} | {
        "label": config.getoption("conformance_label"),
        "devices": config.getoption("conformance_device"),
        "accelerators": config.getoption("conformance_accelerator"),
        "delegates": config.getoption("conformance_delegate"),
        "delegate_options": config.getoption("conformance_delegate_option"),
        "modes": modes_named(config.getoption("conformance_mode") or ()),
    }
    try:
        given = {name: value for name, value in given.items() if value is not None}
        return TypeAdapter(RunOptions).validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise pytest.UsageError(f"--conformance-{first['loc'][0]}: {first['msg']}") from None


class CaseModule(pytest.File):
    """A CaseModule is a case file. Its cases have the ids that `conformance run` would give."""

    def __init__(self, *, prefix: str, **keys: Any) -> None:
        super().__init__(**keys)
        self._prefix = prefix

    def collect(self) -> Iterator["CaseItem"]:
        file = CaseFile(self.path, self._prefix)
        items = list(load_file(file, self.config.stash[RUNNER].options.seed, Selection()))
        cases = [item for item in items if isinstance(item, Case)]
        mistakes = [item for item in items if isinstance(item, Mistake)]
        mistakes += duplicate_ids((case.id, case.location) for case in cases)
        if mistakes:
            raise self.CollectError("\n".join(map(str, mistakes)))
        for case in cases:
            yield CaseItem.from_parent(self, name=case.id[len(file.prefix) + 1 :], case=case)


class CaseItem(pytest.Item):
    """A CaseItem is one case, on every accelerator of one device and in each of its modes."""

    def __init__(self, *, case: Case, **keys: Any) -> None:
        super().__init__(**keys)
        self.case = case
        self.judged: list[ResultWithEvidence] = []
        self.extra_keyword_matches.update(case.tags, case.model.operation_names)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.location.line - 1, self.name

    def runtest(self) -> None:
        runner = self.config.stash[RUNNER]
        try:
            self.judged = runner.results(self.case, _cases(self._upcoming()))
        except ConformanceError as error:
            self.session.shouldfail = str(error)
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        results = [each.result for each in self.judged]
        self.user_properties += [
            ("target", name) for name in dict.fromkeys(r.target for r in results)
        ]
        self._conclude(results)

    def _conclude(self, results: list[Result]) -> None:
        failed = [each for each in results if each.verdict.fails]
        lost = [each for each in results if each.verdict is Verdict.NOT_RUN or each.demanded]
        if bad := [each for each in failed if not each.known] + lost:
            gtests = gtest_lines(bad[0].gtest_filters)
            lines = [*_lines(bad), self.case.description, *gtests, bad[0].log]
            pytest.fail("\n".join(filter(None, lines)), pytrace=False)
        if failed:
            pytest.xfail(failed[0].known)
        if all(each.verdict is not Verdict.PASS for each in results):
            pytest.skip(next(_lines(results[:1])))
        if expected_failure := next((each.known for each in results if each.known), ""):
            self.add_marker(pytest.mark.xfail(reason=expected_failure, strict=False))

    def _upcoming(self) -> Iterator[pytest.Item]:
        """Yields the items that this process will run after this one."""
        items, plugins = self.session.items, self.config.pluginmanager.get_plugins()
        # pytest-xdist has no public way to ask what it has dealt to this worker.
        worker: Any = next((each for each in plugins if hasattr(each, "torun")), None)
        if worker is None:
            yield from items[items.index(self) + 1 :]
            return
        with worker.torun.lock() as queued:
            numbers = [worker.nextitem_index, *queued]
        yield from (items[number] for number in numbers if isinstance(number, int))


def _cases(items: Iterable[pytest.Item]) -> Iterator[Case]:
    return (item.case for item in items if isinstance(item, CaseItem))


def _lines(results: Iterable[Result]) -> Iterator[str]:
    """Yields one line for each verdict on each target, however many modes gave it."""
    alike = defaultdict(list)
    for result in results:
        alike[result.target, result.verdict].append(result)
    for first, *others in alike.values():
        modes = [each.mode for each in (first, *others)]
        where = "" if Mode.SYNC in modes else f" in {', '.join(modes)} mode"
        against = f", against `{first.demanded}`" * bool(first.demanded)
        yield f"{first.verdict} on {first.target}{where}{against}: {first.message}"
