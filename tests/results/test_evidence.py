"""Tests that evidence is stored once, loses nothing, and replays from a folder or the archive."""

import shutil
import tarfile

import numpy as np
import pytest

import conformance as api
from conformance.choices import Mode
from conformance.evaluate import run_reference
from conformance.report.html import write_report
from conformance.results import evidence
from conformance.results.shards import merge
from conformance.runner import RunOptions, run_cases
from tests.support import write_cases

FAULTY = "simulated:float16_when_not_relaxed"
SIX_CASES = """
    - {name: c, op: ADD, matrix: {n: [1, 2, 3, 4, 5, 6]}, inputs: {a: &x {shape: [300]}, b: *x}}
"""


def run_of(tmp_path, text, out="out", devices=(FAULTY,), modes=(Mode.SYNC,), **options):
    paths = [str(write_cases(tmp_path / "t.yaml", text))]
    return run_cases(
        RunOptions(paths, devices, modes=modes, explain=False, **options), tmp_path / out
    )


@pytest.fixture
def packed(tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_FOLDERS", 2)
    return run_of(tmp_path, SIX_CASES)


def test_modes_share_a_folder_and_targets_share_its_large_tensors(tmp_path):
    text = "- {name: c, op: ADD, inputs: {a: &x {shape: [70000]}, b: *x}}"
    devices, modes = [FAULTY, "simulated:element_index_16_bits"], [Mode.SYNC, Mode.BURST]
    run = run_of(tmp_path, text, devices=devices, modes=modes)
    failures = list(run.failures())
    assert (len(failures), len({each.evidence for each in failures})) == (4, 2)
    sizes = {path.stat().st_ino: path.stat().st_size for path in run.folder.glob("failures/*/*")}
    assert sum(sizes.values()) < 6 * 280_000  # Two inputs, the right answer and two wrong ones.
    shutil.rmtree(run.folder / failures[0].evidence)
    (case,) = api.load_cases(run.folder / failures[-1].evidence)
    assert case.inputs[0].size == 70_000


@pytest.mark.parametrize(
    "entry",
    [
        "op: DIV, inputs: {a: {shape: [2, 3]}, b: {data: [[0, -1e-40, 1], [3e38, -2, .inf]]}}",
        "op: LOG, inputs: {a: {type: float16, shape: [99]}}",
        "op: RELU, inputs: {a: {type: quant8_asymm_signed, scale: 0.1, shape: [99]}}",
        "op: ADD, inputs: {a: &x {type: int64, shape: [9]}, b: *x}",
        "op: LESS, inputs: {a: &x {shape: [9]}, b: *x}",
        "op: TRANSPOSE, inputs: {a: {shape: [4, 5]}}",
        "op: NEG, inputs: {a: {type: tensor_float32, shape: [], data: 2}}",
    ],
)
def test_compact_limits_are_those_that_judged(tmp_path, monkeypatch, entry):
    monkeypatch.setattr(evidence, "MOST_PLAIN_LIMITS", 0)
    (case,) = api.load_cases(write_cases(tmp_path / "t.yaml", f"- {{name: c, {entry}}}"))
    (output,) = run_reference(case, 60).bounded_outputs()
    result = api.Result("c", "target", "sync", api.Verdict.MISMATCH, None, ())
    stored = evidence.Evidence(case, [output.values], [output.values], {0: output.compact_limits})
    folder = tmp_path / evidence.EvidenceStore(tmp_path).save(result, stored)
    assert (folder / "limits_0.zlib").exists()
    np.testing.assert_array_equal(evidence.load_output(folder, 0).limits, output.limits())


def test_a_packed_failure_replays_by_its_usual_path(packed, tmp_path):
    failure = list(packed.failures())[-1]
    path = packed.folder / failure.evidence
    assert not path.exists()
    for number, given in enumerate((path, path / "case.yaml")):
        replay = api.run(
            api.load_cases(given), device=FAULTY, out=tmp_path / str(number), explain=False
        )
        (again,) = replay.failures()
        assert again.message == failure.message
    np.testing.assert_array_equal(packed.tensors(failure).actual, replay.tensors(again).actual)
    np.testing.assert_array_equal(packed.tensors(failure).limits, replay.tensors(again).limits)


def test_every_failure_is_found_once_before_and_after_tar_unpacks_them(packed):
    failures = packed.folder / "failures"
    assert len(api.load_cases(failures)) == 6
    with tarfile.open(failures / "packed/folders.tar.gz") as tar:
        tar.extractall(failures)
    assert all((packed.folder / each.evidence / "case.yaml").exists() for each in packed.failures())
    assert len(api.load_cases(failures)) == 6


def test_a_findings_failure_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_FOLDERS", 0)
    run = run_of(tmp_path, SIX_CASES)
    (case_file,) = run.folder.glob("failures/*/case.yaml")
    assert case_file.parent.name in (run.folder / "findings.json").read_text()


def test_a_run_that_was_killed_while_it_packed_resumes(packed):
    for path in (packed.folder / "results.jsonl", *packed.folder.glob("failures/packed/*")):
        path.write_bytes(path.read_bytes()[:-5])
    run = run_cases(RunOptions.of(packed), api.open_run(packed.folder))
    assert [run.tensors(each).actual.size for each in run.failures()] == [300] * 6
    with tarfile.open(run.folder / "failures/packed/folders.tar.gz") as tar:
        assert sum(name.endswith("case.yaml") for name in tar.getnames()) == 4


def test_a_damaged_archive_costs_only_the_evidence(packed):
    data = packed.folder / "failures/packed/folders.tar.gz"
    data.write_bytes(data.read_bytes()[:-100] + bytes(100))
    *_, sound, damaged = packed.failures()
    write_report(packed)
    assert api.load_cases(packed.folder / sound.evidence)
    with pytest.raises(api.ConformanceError, match="is missing or damaged"):
        api.load_cases(packed.folder / damaged.evidence)


def test_merged_shards_keep_their_packed_failures(tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_FOLDERS", 1)
    shards = [run_of(tmp_path, SIX_CASES, str(n), shard=(n, 2)) for n in (1, 2)]
    whole = merge(shards, tmp_path / "whole")
    assert sum(map(whole.is_packed, whole.failures())) == 4
    assert len(api.load_cases(whole.folder / "failures")) == 6
