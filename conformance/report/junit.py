"""A run as JUnit XML: a suite for each target, and a test for each case and mode."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from conformance.errors import IncompleteError
from conformance.judge import Verdict
from conformance.results.reader import Run
from conformance.results.records import Result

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
            file.writelines(_NOT_XML.sub(_escaped, line) + "\n" for line in lines)
            file.write("</testsuites>\n")
    except OSError as error:
        advice = "write it elsewhere by `conformance report RUN --junit FILE`"
        raise IncompleteError(f"can't write {path}: {error.strerror}; {advice}") from None


def _escaped(match: re.Match[str]) -> str:
    return ascii(match[0])[1:-1]


def _suites(run: Run) -> Iterator[str]:
    counts = {target.name: Counter[str]() for target in run.header.targets}
    for result in run.results():
        counts[result.target][_tag(result)] += 1
    for name, tags in counts.items():
        yield _opening(name, tags)
        yield from (_test(result) for result in run.results() if result.target == name)
        yield "</testsuite>"
    ending, _, gaps = run.conclusion
    if gaps:  # Or a run that showed nothing would look green.
        yield from _error_suite("the run is complete", f"{ending.headline}. {' '.join(gaps)}")


def _error_suite(name: str, message: str) -> list[str]:
    test = Element("testcase", classname="conformance", name=name)
    SubElement(test, "error", message=message)
    return [_opening("conformance", Counter(error=1)), tostring(test, "unicode"), "</testsuite>"]


def _opening(name: str, tags: Counter[str]) -> str:
    counts = tags.total(), tags["failure"], tags["error"], tags["skipped"]
    totals = 'tests="{}" failures="{}" errors="{}" skipped="{}"'.format(*counts)
    return f"<testsuite name={quoteattr(name)} {totals}>"


def _tag(result: Result) -> str:
    if result.verdict.fails:
        return "skipped" if result.known else "failure"
    return {Verdict.PASS: "", Verdict.NOT_RUN: "error"}.get(result.verdict, "skipped")


def _test(result: Result) -> str:
    name = result.id if result.mode == "sync" else f"{result.id} ({result.mode})"
    test = Element("testcase", classname=result.target, name=name)
    if times := result.times:
        test.set("time", f"{((times.compile or 0) + (times.execute or 0)) / 1000:.6f}")
    if tag := _tag(result):
        message = f"{'known ' if result.known else ''}{result.verdict}: {result.message}"
        detail = SubElement(test, tag, message=message, type=result.verdict.value)
        detail.text = "\n\n".join(filter(None, (result.description, result.evidence, result.log)))
    return tostring(test, "unicode")
