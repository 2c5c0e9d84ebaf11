"""Tests that the exit code, the terminal, HTML, Markdown, JUnit and pytest show one ending."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.report.runs import run_of
from tests.support import ROOT, command, conformance, write_cases

RIGHT = "- {name: right, op: NEG, inputs: {x: {data: [1]}}, expect: [-1]}\n"
MISTAKEN = RIGHT.replace("right", "mistaken").replace("-1", "5")
CLAMPED = """\
- {name: clamped, op: ADD, inputs: {a: {data: [-5]}, b: {data: [1]}}, params: {activation: relu}}
"""
WIDE = "- {name: wide, op: SOFTMAX, relaxed: true, inputs: {x: {shape: [1, 4000]}}}\n"
INVALID = """\
- {name: invalid, op: ARGMAX, expect_error: true, inputs: {x: {shape: [2]}}, params: {axis: 3},
   outputs: {y: {type: int32, shape: [1]}}}
"""
FAULTY = "simulated:activation_dropped"


@pytest.mark.parametrize(
    ("cases", "device", "baseline", "code", "headline"),
    [
        (RIGHT + WIDE, "simulated", "", 0, "Conforms"),
        (RIGHT, None, "", 0, "Every case passes on the reference"),
        (RIGHT + CLAMPED, FAULTY, "fail clamped", 0, "Only known failures"),
        (RIGHT + CLAMPED, FAULTY, "", 1, "Does not conform"),
        (INVALID, "simulated:accepts_any_axis", "", 1, "Does not conform"),
        (RIGHT + MISTAKEN, None, "", 1, "Cases fail on the reference"),
        (WIDE + INVALID, "simulated:softmax_long_row", "", 3, "Inconclusive"),
        (RIGHT + INVALID, "simulated", "skip right", 3, "Nothing was executed"),
        (RIGHT, "simulated", "skip *", 3, "Nothing was executed"),
        (RIGHT, None, "skip *", 3, "Nothing was executed"),
        (RIGHT + MISTAKEN, "simulated", "", 3, "No verdict: the run is incomplete"),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_all_six_outputs_show_one_ending(visit, tmp_path, cases, device, baseline, code, headline):
    write_cases(tmp_path / "t.yaml", cases)
    (tmp_path / "known.txt").write_text(baseline)
    shared = ["baseline=known.txt", "mode=sync", *([f"device={device}"] if device else [])]

    options = (f"--{each}" for each in shared)
    done = conformance("run", "t.yaml", "--out=out", "--junit=j.xml", *options, cwd=tmp_path)
    assert (done.code, f"{headline}." in done.stdout.splitlines()) == (code, True)

    assert visit(tmp_path / "out/index.html").locator(".standing").inner_text().endswith(headline)

    markdown = command("report", tmp_path / "out", "--markdown")
    assert f"**{headline}.**" in markdown.stdout
    assert markdown.code == (3 if code == 3 else 0)

    junit = ElementTree.parse(tmp_path / "j.xml")
    errors = [each.get("message") for each in junit.iter("error")]
    assert any(each.startswith(headline) for each in errors) == bool(errors) == (code == 3)
    assert (junit.find(".//failure") is not None) == (code == 1)

    words = [sys.executable, "-m", "pytest", "-q", "t.yaml", "--junitxml=p.xml"]
    words += [f"--conformance-{each}" for each in shared]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    tested = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (tested.returncode, f"conformance: {headline}." in tested.stdout) == (min(code, 1), True)
    assert (ElementTree.parse(tmp_path / "p.xml").find(".//failure") is not None) == bool(code)


@pytest.mark.parametrize(
    ("cases", "baseline", "caveat", "advice"),
    [
        (WIDE, "", "inconclusive", "use shorter sums, fewer operations or float32"),
        (RIGHT + MISTAKEN, "", "incomplete", "Mend the cause"),
        (RIGHT, "skip *", "nothing executed", "take it out of the baseline"),
    ],
    ids=["inconclusive", "not_run", "skipped"],
)
def test_a_run_without_a_verdict_says_what_to_do(visit, tmp_path, cases, baseline, caveat, advice):
    (tmp_path / "known.txt").write_text(baseline)
    run = run_of(tmp_path, cases, "simulated", baseline=tmp_path / "known.txt")
    page = visit(run.report)
    assert page.locator("#caveats .tag").all_inner_texts() == ["simulated", caveat]
    assert advice in page.locator(".target").inner_text()
    assert advice in command("report", run.folder, "--markdown").stdout
