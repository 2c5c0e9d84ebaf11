"""Writes runs as JUnit XML, with a suite for each target and a class for each case file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from conformance.cases.gtest import gtest_lines
from conformance.cases.ids import file_part
from conformance.errors import IncompleteError
from conformance.judge import Verdict
from conformance.results import Result, Run
from conformance.results.model_records import ModelResult, ModelVerdict
from conformance.targets.protocol import Identity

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
    for target in run.header.targets:
        name = target.name
        tags = Counter(_outcome_tag(r) for r in run.results() if r.target == name)
        if model := run.models.get(name):
            tags[_verdict_tag(model)] += 1
        yield _start_tag(name, tags)
        yield _properties(run, target)
        if model:
            yield _verdict_test(model)
        yield from (_test(result) for result in run.results() if result.target == name)
        yield "</testsuite>"
    ending, _, gaps = run.conclusion
    if gaps:  # Without this test, a run that showed nothing would look green.
        yield from _error_suite("the run is complete", f"{ending.headline}. {' '.join(gaps)}")


def _properties(run: Run, target: Identity) -> str:
    facts = {
        "target": target.name,
        "label": run.header.options.get("label"),
        "build": target.fingerprint,
        "model": target.model,
        "android": target.android_version,
        "driver": f"{target.accelerator} {target.accelerator_version}".strip(),
        "libraries": ", ".join(target.libraries),
        "seed": str(run.header.seed),
    }
    properties = Element("properties")
    for name, value in facts.items():
        if value:
            SubElement(properties, "property", name=name, value=str(value))
    return tostring(properties, "unicode")


def _error_suite(name: str, message: str) -> list[str]:
    test = Element("testcase", classname="conformance", name=name)
    SubElement(test, "error", message=message)
    return [_start_tag("conformance", Counter(error=1)), tostring(test, "unicode"), "</testsuite>"]


def _start_tag(name: str, tags: Counter[str]) -> str:
    counts = tags.total(), tags["failure"], tags["error"], tags["skipped"]
    totals = 'tests="{}" failures="{}" errors="{}" skipped="{}"'.format(*counts)
    return f"<testsuite name={quoteattr(name)} {totals}>"


def _outcome_tag(result: Result) -> str:
    if result.demanded:
        return "failure"
    if result.verdict.fails:
        return "skipped" if result.known else "failure"
    return {Verdict.PASS: "", Verdict.NOT_RUN: "error"}.get(result.verdict, "skipped")


def _verdict_tag(model: ModelResult) -> str:
    """What wasn't checked is skipped here, and an error of the whole run where that matters."""
    tags = {ModelVerdict.RIGHT: "", ModelVerdict.NOT_CHECKED: "skipped"}
    return tags.get(model.verdict, "failure")


def _verdict_test(model: ModelResult) -> str:
    """Returns the test for the verdict of `check`, which may fail although no layer does."""
    test = Element("testcase", classname="model", name="the model is right")
    if tag := _verdict_tag(model):
        SubElement(test, tag, message=f"{model.verdict}: {model.message}", type=model.verdict.value)
    return tostring(test, "unicode")


def _class_of(result: Result) -> str:
    """Names the case's file. CI servers read the dots as folders."""
    return file_part(result.id).replace(".", "_").replace("/", ".") or "cases"


def _test(result: Result) -> str:
    name = result.id if result.mode == "sync" else f"{result.id} ({result.mode})"
    test = Element("testcase", classname=_class_of(result), name=name)
    if times := result.times:
        test.set("time", f"{((times.compile or 0) + (times.execute or 0)) / 1000:.6f}")
    if tag := _outcome_tag(result):
        message = f"{'known ' if result.known else ''}{result.verdict}: {result.message}"
        if result.demanded:
            message = f"not accelerated, against `{result.demanded}`: {result.message}"
        detail = SubElement(test, tag, message=message, type=result.verdict.value)
        gtests = "\n".join(gtest_lines(result.gtest_filters))
        parts = result.description, gtests, result.evidence, result.log
        detail.text = "\n\n".join(filter(None, parts))
    return tostring(test, "unicode")
