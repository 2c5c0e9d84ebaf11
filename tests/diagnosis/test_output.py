"""Tests findings as users meet them: in the terminal, in findings.json and as Markdown."""

import json
import shutil

import pytest

import conformance as api
from conformance.report.markdown import markdown
from tests.support import ROOT, conformance, write_cases

DRIVER = "simulated:activation_dropped+output_tail_unwritten+accepts_any_activation"
MARKUP = "@team `x` <img src=x> [a](b) #1"
CASES = f"""
- name: "{MARKUP}"
  op: ADD
  matrix: {{activation: [none, relu], length: [8, 16, 24, 32, 40, 48, 56, 64, 72, 80]}}
  inputs: {{a: {{shape: [4, $length]}}, b: {{shape: [1], data: [0]}}}}
  params: {{activation: $activation}}
- name: odd
  op: SUB
  matrix: {{length: [20, 21, 30, 31]}}
  inputs: {{a: {{shape: [$length]}}, b: {{shape: [1]}}}}
- name: invalid
  op: ADD
  inputs: {{a: {{shape: [2]}}, b: {{shape: [2]}}}}
  params: {{activation: 7}}
  expect_error: true
"""
FIRST = "ADD is wrong when activation ≠ none (unconfirmed): 10 of 10"


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """Returns a faulty run's folder, and what the command printed."""
    folder = tmp_path_factory.mktemp("faulty")
    options = "--device", DRIVER, "--mode", "sync", "--jobs", "1", "--out", folder / "out"
    done = conformance("run", write_cases(folder / "t.yaml", CASES), *options)
    assert done.code == 1
    return folder / "out", done.stdout


def test_the_summary_leads_with_the_findings(faulty):
    notice, title, case, message, *rest = faulty[1].splitlines()
    assert "is a simulated driver" in notice
    assert title == f"{FIRST} (not clamped)"
    assert case == f"  mismatch t/{MARKUP}[activation=relu,length=8]"
    assert "expected 0.0, got -" in message
    assert "never written" in rest[0]


def test_findings_json(faulty):
    folder, _ = faulty
    wrong, unwritten, invalid = json.loads((folder / "findings.json").read_bytes())
    assert [wrong[key] for key in ("target", "ops", "condition", "count", "case")] == [
        DRIVER,
        ["ADD"],
        "when activation ≠ none",
        10,
        f"t/{MARKUP}[activation=relu,length=8]",
    ]
    assert unwritten["pattern"].startswith("never written")
    assert (invalid["condition"], invalid["expect_error"]) == ("an invalid activation", True)
    (smallest,) = api.load_cases(folder / wrong["evidence"])
    assert smallest.inputs[0].shape == (4, 8)


def test_markdown_keeps_names_as_text_and_writes_nothing(faulty):
    folder, _ = faulty
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    done = conformance("report", folder, "--markdown")
    lines = done.stdout.splitlines()
    assert f"## `{DRIVER}`: does not conform (3 findings)" in lines
    assert f"### 1. `{FIRST}`" in lines
    case = f"`` t/{MARKUP}[activation=relu,length=8] ``"
    assert f"- Smallest case: {case}, in mode `sync`" in lines
    assert "is a simulated driver" in done.stdout
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before


def test_markdown_never_says_that_a_cut_run_conforms(faulty, tmp_path):
    folder = shutil.copytree(faulty[0], tmp_path / "cut")
    lines = (folder / "results.jsonl").read_text().splitlines(keepends=True)
    (folder / "results.jsonl").write_text(next(each for each in lines if '"pass"' in each))
    text = markdown([api.open_run(folder)])
    assert "no verdict: the run is incomplete" in text
    assert "the run stopped with 24 cases to go" in text


@pytest.mark.parametrize(
    ("device", "standing"),
    [("simulated", "conforms in the cases that it ran"), (None, "no driver was tested")],
)
def test_a_clean_run(faulty, tmp_path, device, standing):
    cases = api.load_cases(faulty[0].parent / "t.yaml")[:2]
    run = api.run(cases, device=device, out=tmp_path / "out")
    assert json.loads((run.folder / "findings.json").read_bytes()) == []
    assert standing in markdown([run])


def test_markdown_of_a_stored_run():
    text = markdown([api.open_run(ROOT / "tests/results/stored/format_1")])
    assert "### 1. `ADD is wrong in every case (unconfirmed): 1 of 1`" in text
