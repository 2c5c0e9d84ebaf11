"""Prepares spooled cases for targets, and reuses what an earlier run prepared for the same case."""

import pickle
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from conformance import limits
from conformance.cache import open_cache
from conformance.cases import Case
from conformance.evaluate import PreparedCase, Settings, prepare
from conformance.judge import Verdict
from conformance.read_ahead import read_ahead
from conformance.runner.plan import Task
from conformance.runner.spool import LARGEST_CACHED, CaseRef, read_cases


class _Keyed(NamedTuple):
    """A _Keyed case has the key under which it is still to be cached, or else none."""

    prepared: PreparedCase
    key: str


class Preparer:
    """A Preparer prepares batches under one run's settings. Its pickles leave the case out."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cache = open_cache()

    def prepare(self, tasks: Sequence[Task]) -> Iterator[PreparedCase]:
        cases = list(read_cases(task.ref for task in tasks))
        keys = [self._key(task.ref) for task in tasks]
        found = read_ahead(map(self._found, keys, cases))
        return read_ahead(map(self._kept, found))

    def save(self, tasks: Sequence[Task], path: Path) -> None:
        """Prepares the tasks' cases into a file, for `load`. A cached one isn't even read."""
        with path.open("wb") as file:
            pickle.dump(tasks, file, pickle.HIGHEST_PROTOCOL)
            for each in read_ahead(self._pickled_or_fresh(task.ref) for task in tasks):
                if isinstance(each, bytes):
                    file.write(each)
                elif each.key:
                    file.write(self._store(each))
                else:
                    pickle.dump(_with_case(each.prepared, None), file, pickle.HIGHEST_PROTOCOL)

    def load(self, path: Path) -> list[tuple[Task, PreparedCase]]:
        with path.open("rb") as file:
            tasks = pickle.load(file)
            cases = list(map(self._settings.with_tolerance, read_cases(t.ref for t in tasks)))
            prepared = [_with_case(pickle.load(file), case) for case in cases]
        return list(zip(tasks, prepared, strict=True))

    def _key(self, ref: CaseRef) -> str:
        settings = repr((self._settings.timeout, self._settings.tolerance)).encode()
        return self._cache.key(ref.digest, settings) if self._cache and ref.digest else ""

    def _cached(self, key: str) -> bytes | None:
        return self._cache.get(key) if self._cache and key else None

    def _found(self, key: str, case: Case) -> _Keyed:
        if pickled := self._cached(key):
            return _Keyed(
                _with_case(pickle.loads(pickled), self._settings.with_tolerance(case)), ""
            )
        return self._fresh(key, case)

    def _pickled_or_fresh(self, ref: CaseRef) -> bytes | _Keyed:
        return self._cached(key := self._key(ref)) or self._fresh(key, *read_cases([ref]))

    def _fresh(self, key: str, case: Case) -> _Keyed:
        """Prepares a case. It keeps its key unless time or memory may have cut the work short."""
        started = time.monotonic()
        prepared = prepare(case, self._settings)
        is_in_time = time.monotonic() - started < prepared.timeout and not limits.is_time_up()
        is_whole = is_in_time and prepared.reference.verdict is not Verdict.NOT_RUN
        outputs = prepared.expected.outcome.outputs  # A dynamic shape isn't in the case's size.
        is_small = sum(each.nbytes for each in outputs) <= LARGEST_CACHED
        return _Keyed(prepared, key if is_whole and is_small else "")

    def _kept(self, keyed: _Keyed) -> PreparedCase:
        if keyed.key:
            self._store(keyed)
        return keyed.prepared

    def _store(self, keyed: _Keyed) -> bytes:
        assert self._cache
        pickled = pickle.dumps(_with_case(keyed.prepared, None), pickle.HIGHEST_PROTOCOL)
        self._cache.put(keyed.key, pickled)
        return pickled


def _with_case(prepared: PreparedCase, case: Case | None) -> PreparedCase:
    return prepared._replace(expected=prepared.expected._replace(case=case))  # type: ignore[arg-type]
