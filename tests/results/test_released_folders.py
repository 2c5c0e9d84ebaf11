"""Tests that run folders written by release 0.1.0's `run`, `fuzz` and `check` open whole.

They are stored without their tensors, C programs and reports. `old.yaml` has the cases of `run`.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pydantic_core import to_jsonable_python

import conformance as api
from conformance.results.migration import migrate_result
from conformance.runner import record_run
from tests.support import conformance, results_in

STORED = Path(__file__).parent / "stored/format_1"


@pytest.fixture(params=["run", "fuzz", "check"])
def folder(request, tmp_path):
    return shutil.copytree(STORED / request.param, tmp_path / request.param)


def stored_findings(folder):
    return json.loads((STORED / folder.name / "findings.json").read_bytes())


def failures_of(folder):
    return {
        (each.target, each.id, each.mode): (each.verdict, each.symptom, each.stage)
        for each in api.open_run(folder).failures()
    }


def run_failures_again(folder, *options):
    """The stored `run` names a case file where it was written, so it is given the stored one."""
    paths = [STORED / "old.yaml"] if folder.name == "run" else []
    out = folder.with_name("again")
    done = conformance("run", *paths, "--only-failed", folder, "--jobs=1", "--out", out, *options)
    return done, out


def test_every_stored_field_reads_back(folder):
    run = api.open_run(folder)
    for stored, result in zip(results_in(folder), run.results(), strict=True):
        opened = to_jsonable_python(result)
        for fields, difference in zip(opened["differences"], result.differences, strict=True):
            named = to_jsonable_python([each._asdict() for each in difference.elements])
            worst = difference.worst and to_jsonable_python(difference.worst._asdict())
            fields |= {"worst": worst, "elements": named}  # They were stored with their keys.
        opened["times"] = stored["times"] and {key: opened["times"][key] for key in stored["times"]}
        assert stored.items() <= opened.items()
    header = json.loads((folder / "run.json").read_bytes())
    for target in header["targets"]:
        if target["kind"] == "litert":  # It was stored with feature levels, which it doesn't have.
            target |= {"runtime_level": None, "accelerator_level": None}
    opened = to_jsonable_python(run.header)
    for stored, target in zip(header.pop("targets"), opened["targets"], strict=True):
        assert stored.items() <= target.items()
    assert header.items() <= opened.items()
    assert run.exit_code == 1


def test_each_report_has_the_stored_findings(folder):
    findings, junit = stored_findings(folder), folder.with_name("junit.xml")
    (folder / "findings.json").unlink()
    assert conformance("report", folder, "--junit", junit).code == 0
    rebuilt = json.loads((folder / "findings.json").read_bytes())
    assert not any(each["confirmed"] for each in rebuilt)
    assert sum(each["count"] for each in rebuilt) == sum(each["count"] for each in findings)
    assert {op for f in rebuilt for op in f["ops"]} == {op for f in findings for op in f["ops"]}
    findings = rebuilt

    lines = conformance("report", folder, "--markdown").stdout.splitlines()
    titles = [line.split("`")[1] for line in lines if line.startswith("### ")]
    assert sorted(titles) == sorted(each["title"] for each in findings)

    tests = list(ElementTree.parse(junit).iter("testcase"))
    failed = {
        (suite.get("name"), test.get("name"))
        for suite in ElementTree.parse(junit).iter("testsuite")
        for test in suite.findall("testcase[failure]")
    }
    assert len(tests) == len(results_in(folder))
    assert len(failed) == sum(each["count"] for each in findings)
    assert failed >= {(each["target"], each["case"]) for each in findings}


@pytest.mark.slow
def test_the_failures_fail_again_with_the_same_symptoms_and_stages(folder):
    done, again = run_failures_again(folder)
    assert done.code == 1
    assert failures_of(again) == failures_of(folder)
    compared = conformance("diff", folder, again)
    assert (compared.code, compared.text.startswith("No regression")) == (0, True)


def test_one_that_is_added_to_takes_the_new_format_and_keeps_its_results(folder):
    run = api.open_run(folder)
    before = list(run.results())
    with record_run(run, run.header, None) as recorder:
        recorder.writer.keep(before)
    assert json.loads((folder / "run.json").read_bytes())["format_version"] == 2
    assert list(api.open_run(folder).results()) == before


def test_the_stored_run_has_failures_of_several_symptoms():
    assert {(symptom, stage) for _, symptom, stage in failures_of(STORED / "run").values()} == {
        ("wrong_output", None),
        ("unwritten", None),
        ("memory", None),
        ("repeat", None),
        ("accepted", None),
        ("died", "execute"),
    }


@pytest.mark.parametrize(
    ("verdict", "message", "symptom", "stage"),
    [
        ("crash", "in the NNAPI runtime, before the driver was asked: SIGSEGV", "died", "build"),
        ("timeout", "at compile: no answer", "died", "compile"),
        ("unstable", "at execute, after 2 cases: a\nb. Alone it gave pass, so", "died", None),
        ("unstable", "the same inputs gave pass, and then mismatch", "repeat", None),
        ("error", "it worked once, and then gave OP_FAILED on other inputs", "repeat", None),
        ("error", "claimed support, then failed to compile: OP_FAILED", "failed", "compile"),
        ("error", "too small a buffer gave success, not", "small_buffer", None),
        ("mismatch", "with too small a buffer, y: expected shape [2]", "small_buffer", None),
        ("mismatch", "gave a larger output than is right: y", "failed", "execute"),
    ],
)
def test_the_releases_other_messages_give_their_symptom_and_stage(verdict, message, symptom, stage):
    stored = next(api.open_run(STORED / "run").failures())
    old = replace(stored, verdict=api.Verdict(verdict), message=message, symptom=None, stage=None)
    turn = "other" if "other inputs" in message else "last" if "and then m" in message else "first"
    assert migrate_result(old) == replace(old, symptom=symptom, stage=stage, turn=turn)


@pytest.mark.slow
def test_a_baseline_from_it_expects_its_failures(folder):
    baseline = folder.with_name("known.txt")
    assert conformance("baseline", folder, "--out", baseline).code == 0
    done, _ = run_failures_again(folder, "--baseline", baseline)
    assert (done.code, "Only known failures." in done.stdout) == (0, True)


@pytest.mark.slow
def test_a_stored_failure_is_reduced(folder):
    out, (finding, *_) = folder.with_name("reduced"), stored_findings(folder)
    case_id = Path(finding["evidence"]).name
    assert conformance("reduce", folder, case_id, "--out", out).code == 0
    (case,) = api.load_cases(out)
    assert set(case.model.operation_names) <= set(finding["ops"])
    assert finding["target"] in case.description
