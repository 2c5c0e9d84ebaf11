"""Writes runs as JUnit XML, with a suite for each target and a test for each case and mode."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from conformance.errors import IncompleteError
from conformance.judge import Verdict
from conformance.results import Result, Run

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_junit(runs: Sequence[Run], path: Path) -> None:
    _write((line for run in runs for line in _suites(run)), path)


def write_junit_error(message: str, path: Path) -> None:
    """Writes a file whose one test is the error that ended the command."""
    _write(_error_suite("the command ran", message), path)


def _write(lines: Iterable[str], path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8") as file:
            file.write('<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n')
            file.writelines(
                _NOT_XML.sub(lambda m: ascii(m[0])[1:-1], line) + "\n" for line in lines
            )
            file.write("</testsuites>\n")
    except OSError as error:
        advice = "write it elsewhere by `conformance report RUN --junit FILE`"
        raise IncompleteError(f"can't write {path}: {error.strerror}; {advice}") from None


def _suites(run: Run) -> Iterator[str]:
    for name in run.tallies:
        yield _start_tag(name, Counter(_outcome_tag(r) for r in run.results() if r.target == name))
        yield from (_test(result) for result in run.results() if result.target == name)
        yield "</testsuite>"
    ending, _, gaps = run.conclusion
    if gaps:  # Without this test, a run that showed nothing would look green.
        yield from _error_suite("the run is complete", f"{ending.headline}. {' '.join(gaps)}")


def _error_suite(name: str, message: str) -> list[str]:
    test = Element("testcase", classname="conformance", name=name)
    SubElement(test, "error", message=message)
    return [_start_tag("conformance", Counter(error=1)), tostring(test, "unicode"), "</testsuite>"]


def _start_tag(name: str, tags: Counter[str]) -> str:
    counts = tags.total(), tags["failure"], tags["error"], tags["skipped"]
    totals = 'tests="{}" failures="{}" errors="{}" skipped="{}"'.format(*counts)
    return f"<testsuite name={quoteattr(name)} {totals}>"


def _outcome_tag(result: Result) -> str:
    if result.verdict.fails:
        return "skipped" if result.known else "failure"
    return {Verdict.PASS: "", Verdict.NOT_RUN: "error"}.get(result.verdict, "skipped")


def _test(result: Result) -> str:
    name = result.id if result.mode == "sync" else f"{result.id} ({result.mode})"
    test = Element("testcase", classname=result.target, name=name)
    if times := result.times:
        test.set("time", f"{((times.compile or 0) + (times.execute or 0)) / 1000:.6f}")
    if tag := _outcome_tag(result):
        message = f"{'known ' if result.known else ''}{result.verdict}: {result.message}"
        detail = SubElement(test, tag, message=message, type=result.verdict.value)
        detail.text = "\n\n".join(filter(None, (result.description, result.evidence, result.log)))
    return tostring(test, "unicode")
