"""Describes runs in Markdown, for a bug tracker or a CI summary."""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest

from conformance.diagnosis import Finding, findings_of
from conformance.diagnosis.explanation import Explanation
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.report import ADVICE
from conformance.results import Run
from conformance.results.conclusion import Ending
from conformance.results.model_records import ModelResult
from conformance.targets.protocol import Identity

MOST_FINDINGS = 50  # This is for each target. A comment on GitHub holds 65,536 characters.
MOST_EXAMPLES = 5  # Overflows of float16, which have differences, are shown first.
LONGEST_TEXT = 500
SCOPES = {Ending.CONFORMS: " in the cases that it ran", Ending.CASES_PASS: "; no driver was tested"}


def markdown(runs: Sequence[Run]) -> str:
    return "\n\n".join(["# NNAPI conformance", *(b for run in runs for b in _run(run))]) + "\n"


def _run(run: Run) -> Iterator[str]:
    header = run.header
    started, version = code_span(header.started), code_span(header.tool_version)
    label = f", labelled {code_span(label)}" if (label := header.options.get("label")) else ""
    yield f"Run of {started}{label}, by nnapi-conformance {version} with seed {header.seed}."
    yield from (f"> **Note:** {code_span(notice)}" for notice in run.notices)
    yield f"**{run.conclusion.ending.headline}.**"
    yield from (f"> {code_span(gap)}" for gap in run.conclusion.gaps)
    for target in header.targets:
        yield from _target(run, target)


def _target(run: Run, target: Identity) -> Iterator[str]:
    found = [each for each in findings_of(run) if each.target == target.name]
    verdicts = run.tallies[target.name].verdicts
    ending = run.conclusion.targets[target.name]
    headline = ending.headline.lower() + SCOPES.get(ending, "")
    yield f"## {code_span(target.name)}: {headline}{_finding_counts(found)}"
    if model := run.models.get(target.name):
        yield from _model(model)
    facts = {
        "Phone": target.model,
        "Android": target.android_version,
        "Build": target.fingerprint,
        "Driver": f"{target.accelerator} {target.accelerator_version}".strip(),
        "Libraries": ", ".join(target.libraries),
    }
    counts = ", ".join(f"{verdicts[each]:,} {each}" for each in Verdict if verdicts[each])
    lines = [f"- {name}: {code_span(value)}" for name, value in facts.items() if value]
    yield "\n".join([*lines, f"- Results: {counts or 'none'}"])
    for verdict in filter(verdicts.get, map(Verdict, ADVICE)):
        results = (r for r in run.results() if r.target == target.name and r.verdict is verdict)
        shown = nsmallest(MOST_EXAMPLES, results, key=lambda r: not r.differences)
        yield f"The verdict is `{verdict}` for {counted(verdicts[verdict], 'result')}, such as:"
        yield "\n".join(f"- {code_span(each.id)}: {code_span(each.message)}" for each in shown)
        yield ADVICE[verdict]
    for number, finding in enumerate(found[:MOST_FINDINGS], 1):
        yield f"### {number}. {code_span(finding.title)}"
        yield "\n".join(f"- {line}" for line in _details(finding))
    if len(found) > MOST_FINDINGS:
        yield f"The report has {counted(len(found) - MOST_FINDINGS, 'more finding')}."


def _model(model: ModelResult) -> Iterator[str]:
    yield f"The verdict is `{model.verdict}`: {code_span(model.message)}"
    yield from (f"> **Note:** {code_span(note)}" for note in model.notes)
    lines = [
        f"- Output {code_span(each.name)}: relative error {each.relative_error:.2g} "
        f"(correct drivers: {each.band:.2g}), largest error {each.largest_error:.2g}"
        for each in model.outputs[:MOST_EXAMPLES]
    ]
    if (float16 := model.float16) and float16.keep_in_float32:
        lines.append(f"- Keep in float32: {code_span(', '.join(float16.keep_in_float32))}")
    if lines:
        yield "\n".join(lines)


def _finding_counts(found: Sequence[Finding]) -> str:
    known = sum(finding.known for finding in found)
    counts = counted(len(found), "finding") + (f", {known} known" if known else "")
    return f" ({counts})" if found else ""


def _details(finding: Finding) -> Iterator[str]:
    yield f"Verdict: {finding.verdict}{', which the baseline expects' * finding.known}"
    if finding.pattern:
        yield f"Pattern: {code_span(finding.pattern)}"
    yield f"Smallest case: {code_span(finding.case)}, in mode {code_span(finding.mode)}"
    if finding.message:
        yield f"What happened: {code_span(finding.message)}"
    for suite, test in finding.gtest_filters.items():
        yield f"In {suite}: {code_span(f'--gtest_filter={test}')}"
    if explanation := finding.explanation:
        yield from _experiments(explanation)
    if finding.evidence:
        yield f"The case and its tensors, in the run folder: {code_span(finding.evidence)}"


def _experiments(explanation: Explanation) -> Iterator[str]:
    failed, tried = explanation.inside
    if explanation.confirmed:
        outside = f", and {explanation.outside:,} passed outside it" * bool(explanation.outside)
        yield f"Confirmed: {failed:,} of {tried:,} experiments failed under this condition{outside}"
    if explanation.reduced:
        yield f"Reduced case, in the run folder: {', '.join(map(code_span, explanation.reduced))}"
        yield f"What that gives: {code_span(explanation.message)}"
    if twin := explanation.passing_twin:
        yield f"It passes with one change, {code_span(explanation.difference)}: {code_span(twin)}"


def code_span(text: object) -> str:
    """Returns text as a code span, in which a tracker makes no links, mentions or emoji."""
    line = " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())
    if len(line) > LONGEST_TEXT:
        line = line[:LONGEST_TEXT] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    space = " " * ("`" in line or not line)
    return f"{fence}{space}{line}{space}{fence}"
