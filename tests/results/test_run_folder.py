"""Tests that a run folder reads back, whether it is whole, cut off or damaged."""

import json
import shutil
from pathlib import Path

import pytest

import conformance as api
from tests.support import conformance, write_cases

CASES = """
    - {name: right, op: ADD, inputs: &inputs {a: {data: [1]}, b: {data: [2]}}, expect: [3]}
    - {name: ../../wrong, op: ADD, inputs: *inputs, expect: [.nan]}
"""


@pytest.fixture
def folder(tmp_path):
    cases = api.load_cases(write_cases(tmp_path / "t.yaml", CASES))
    return api.run(cases, out=tmp_path / "out").folder


def test_a_run_reads_back(folder):
    run = api.open_run(folder)
    assert [result.verdict for result in run.results()] == ["pass", "mismatch"]
    (failure,) = run.failures()
    assert (folder / failure.evidence).parent == folder / "failures"
    assert run.exit_code == 1


def test_report_rebuilds_the_same_page(folder):
    page = (folder / "index.html").read_bytes()
    (folder / "index.html").unlink()
    assert conformance("report", folder).code == 0
    assert (folder / "index.html").read_bytes() == page


def test_a_folder_opens_wherever_it_was_cut_off(folder):
    whole = (folder / "results.jsonl").read_bytes()
    for length in range(0, len(whole) - 1, 37):
        (folder / "results.jsonl").write_bytes(whole[:length])
        assert api.open_run(folder).exit_code == 3
    assert "the run stopped with 1 case to go" in conformance("report", folder).text


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("run.json", "{", "run.json is damaged"),
        ("run.json", json.dumps({"format_version": 99}), "from a newer nnapi-conformance"),
        ("results.jsonl", "{}\n", "results.jsonl:1: this line is damaged"),
    ],
)
@pytest.mark.slow
def test_a_damaged_folder_gets_a_message(folder, file, content, message):
    (folder / file).write_text(content)
    done = conformance("report", folder)
    assert (done.code, message in done.text) == (2, True)


def test_another_folder_is_not_a_run(tmp_path):
    assert "is not a run folder" in conformance("report", tmp_path).text


def test_a_folder_with_only_the_required_fields_opens_and_replays(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "stored/format_1", tmp_path / "old")
    assert "2 pass, 1 mismatch" in conformance("report", folder).text
    (failure,) = api.open_run(folder).failures()
    cases = api.load_cases(folder / failure.evidence)
    (again,) = api.run(cases, device=failure.target, out=tmp_path / "new").failures()
    assert again.message == failure.message
