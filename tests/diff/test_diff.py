"""Tests what `diff` makes of two runs. Stored runs are edited to stand for changed drivers."""

import json
from dataclasses import replace

import pytest

import conformance as api
from conformance.results import RunWriter, Symptom
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Kind, Times
from tests.support import command, write_cases

FAULTY = "simulated:activation_dropped"
CASES = """
    - name: add
      matrix: {n: [3, 4, 5, 6, 7, 8]}
      op: ADD
      inputs: {a: {shape: [$n], data: {uniform: [-9, -1]}}, b: {data: [-5]}}
      variations: [relu]
    - {name: neg, matrix: {n: [1, 2]}, op: NEG, inputs: {x: {shape: [$n]}}}
"""
NPU = {"name": "S1/qti-npu", "kind": Kind.ACCELERATOR, "device": "S1", "accelerator": "qti-npu"}
GPU = NPU | {"name": "S1/qti-gpu", "accelerator": "qti-gpu"}
CPU = NPU | {"name": "S1/cpu", "kind": Kind.ANDROID_CPU, "accelerator": "nnapi-reference"}
LITERT_GPU = {"name": "litert:gpu", "kind": Kind.LITERT, "accelerator": "gpu"}


def becomes(verdict, part="", **more):
    """Returns an edit that gives this verdict to the results with `part` in their ids."""
    verdict = api.Verdict(verdict)
    symptom = Symptom.DIED if verdict == "crash" else Symptom.WRONG_OUTPUT
    more |= {"verdict": verdict, "symptom": symptom if verdict.fails else None}
    more |= {"executed": verdict not in ("unsupported", "skipped")}
    return lambda result: replace(result, **more) if part in result.id else result


def takes(milliseconds, part=""):
    times = Times(compile=1, execute=milliseconds, median=milliseconds, spread=0.01)
    return lambda result: replace(result, times=times) if part in result.id else result


def without(part):
    return lambda result: None if part in result.id else result


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    cases = api.load_cases(write_cases(folder / "t.yaml", CASES))
    devices = {"good": "simulated", "bad": FAULTY}
    return {k: api.run(cases, device=d, out=folder / k, explain=False) for k, d in devices.items()}


@pytest.fixture
def night(stored, tmp_path):
    def edited(name, *edits, targets=({},), **options):
        run, folder = stored[name], tmp_path / f"night{len(list(tmp_path.iterdir()))}"
        results = list(map(takes(10), run.results()))
        for edit in edits:
            results = list(filter(None, map(edit, results)))
        targets = tuple(replace(run.header.targets[0], **each) for each in targets)
        header = replace(run.header, targets=targets, cases=len(results), results={})
        header = replace(header, options=header.options | options)
        with RunWriter(folder, header) as writer:
            for target in targets:
                for result in results:
                    writer.add(replace(result, target=target.name), None)
        return str(folder)

    return edited


def diff(*arguments):
    done = command("diff", *arguments)
    return done.code, done.stdout.splitlines()


def verdict(*arguments):
    code, lines = diff(*arguments)
    return code, lines[0]


def test_a_new_fault_is_one_finding_with_one_case(night):
    good, bad = night("good"), night("bad")
    code, lines = diff(good, bad)
    assert (code, lines[0]) == (1, "1 new fault.")
    assert lines[3].startswith("  ADD is wrong when activation")
    assert lines[4] == "    t/add[n=3,relu]: pass -> mismatch"
    assert sum("->" in line for line in lines) == 1
    assert sum("->" in line for line in diff(good, bad, "--all")[1]) == 6
    assert verdict(bad, good) == (0, "No regression: 1 fixed.")
    assert verdict(bad, bad) == (0, "No regression: no verdict changed.")


@pytest.mark.parametrize(
    ("before", "after", "code", "headline"),
    [
        (without("neg"), None, 0, "No regression: 2 cases added."),
        (None, without("neg"), 0, "No regression: 2 cases vanished."),
        (without("n=5"), None, 1, "1 new case fails, 1 case added."),
        (without("relu"), None, 1, "1 new fault."),
        (
            without("n=5,relu"),
            becomes("mismatch", "relu", known="fail *relu*"),
            0,
            "No regression: 1 more case with a known fault.",
        ),
        (None, becomes("unsupported", "neg"), 1, "2 cases no longer accelerated."),
        (None, becomes("skipped", "neg", stage=Stage.BUILD), 1, "2 cases no longer accelerated."),
        (None, becomes("skipped", "neg"), 0, "No regression: 2 other changes."),
        (None, becomes("unsupported"), 1, "8 cases no longer accelerated, 6 failing cases now"),
        (becomes("unsupported", "neg"), None, 0, "No regression: 2 cases newly accelerated."),
        (None, becomes("unsupported", "relu"), 0, "No regression: 6 failing cases now declined."),
        (None, becomes("pass", "n=5"), 0, "No regression: 1 partly fixed."),
        (becomes("unsupported", "n=5,relu"), None, 1, "1 fault has spread."),
        (None, becomes("crash", "relu"), 1, "1 new fault."),
        (becomes("crash", "relu"), None, 0, "No regression: 6 other changes."),
        (becomes("unsupported", "relu"), None, 1, "1 new fault."),
        (becomes("skipped", "n=5,relu"), None, 0, "No regression: 1 more case with a known fault."),
        (None, becomes("mismatch", "neg", known="fail *"), 1, "1 new fault."),
        (becomes("unstable", "neg[n=1]"), becomes("unstable", "neg[n=2]"), 0, "No regression: 1 m"),
        (None, becomes("unstable", "neg[n=2]"), 1, "1 new fault."),
    ],
)
def test_what_is_a_regression(night, before, after, code, headline):
    found = verdict(*(night("bad", *filter(None, [edit])) for edit in (before, after)))
    assert (found[0], found[1][: len(headline)]) == (code, headline)


def test_lost_support_has_its_condition_and_vanished_cases_their_names(night):
    _, lines = diff(night("good"), night("good", becomes("unsupported", "relu"), without("neg")))
    assert lines[3].startswith("  ADD is no longer accelerated when activation")
    assert {"    t/neg[n=1]: pass -> absent", "    t/neg[n=2]: pass -> absent"} <= {*lines}


def test_an_old_fault_does_not_blur_a_new_one_of_the_same_operation(night):
    code, lines = diff(night("bad"), night("bad", becomes("mismatch", "add[n=5]")))
    assert (code, lines[3].endswith(": 1 case")) == (1, True)
    assert lines[4] == "    t/add[n=5]: pass -> mismatch"


def test_two_faults_with_no_condition_are_not_taken_for_one(night):
    def featureless(result):
        return replace(result, features={})

    runs = [night("good", becomes("mismatch", f"add[n={n}]"), featureless) for n in (5, 7)]
    code, lines = diff(*runs)
    assert (code, lines[0]) == (1, "1 new fault, 1 fixed.")
    assert sum("ADD is wrong in some cases, with no condition" in line for line in lines) == 2


@pytest.mark.parametrize(
    ("options", "code", "headline"),
    [
        ([], 0, "No regression: 1 slowdown."),
        (["--max-slowdown=2.5"], 1, "1 slowdown."),
        (["--max-slowdown=150%"], 1, "1 slowdown."),
        (["--max-slowdown=250%"], 0, "No regression: 1 slowdown (none over 3.5 times)."),
    ],
)
def test_a_slowdown_is_named_and_fails_only_past_the_limit(night, options, code, headline):
    runs = night("good", time=9), night("good", takes(30, "add"), time=9)
    found, lines = diff(*runs, *options)
    assert (found, lines[0]) == (code, headline)
    assert lines[3].startswith("  ADD takes 3.0 times as long to execute, in 12 of 12 cases")
    assert f"- `{lines[3].strip()}`" in diff(*runs, *options, "--markdown")[1]
    (slowdown,) = json.loads("".join(diff(*runs, *options, "--json")[1]))["slowdowns"]
    assert (slowdown["op"], slowdown["regression"], slowdown["new_ms"]) == ("ADD", bool(code), 30)
    assert verdict(*reversed(runs), *options) == (0, "No regression: no verdict changed.")


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"time": 5}, "the old run had --time 9 and the new one --time 5"),
        ({"targets": [{"model": "Other"}]}, "it ran on a different"),
    ],
)
def test_a_limit_on_times_that_cannot_be_compared_is_no_success(night, other, reason):
    old, options = night("good", time=9), {"time": 9} | other
    slow, bad = night("good", takes(30, "add"), **options), night("bad", **options)
    found = diff(old, slow), diff(old, slow, "--max-slowdown=2"), diff(old, bad, "--max-slowdown=2")
    assert [code for code, _ in found] == [0, 3, 1]
    assert all(reason in "".join(lines) and "slowdown" not in lines[0] for _, lines in found)


@pytest.mark.parametrize("limit", ["0.2", "nan", "-5%", ""])
def test_a_limit_that_is_no_factor_is_refused(limit):
    with pytest.raises(api.ConformanceError, match="a factor of at least 1"):
        diff("old", "new", f"--max-slowdown={limit}")


def test_ids_are_paired_whether_a_folder_or_a_file_was_given(night):
    def in_folder(result):
        return replace(result, id=f"binary/{result.id}")

    assert verdict(night("good", in_folder), night("bad")) == (1, "1 new fault.")
    assert verdict(night("bad"), night("good", in_folder)) == (0, "No regression: 1 fixed.")


@pytest.mark.parametrize(("before", "after"), [([NPU], [CPU]), ([NPU, GPU], [GPU])])
def test_an_accelerator_that_is_gone_is_lost_support(night, before, after):
    code, lines = diff(night("good", targets=before), night("good", targets=after))
    assert (code, lines[0]) == (1, "14 cases no longer accelerated.")
    assert "S1/qti-npu is gone" in lines[3]


def test_runs_on_nnapi_and_on_litert_compare(night):
    nnapi = night("good", targets=[NPU, GPU])
    code, lines = diff(nnapi, night("bad", becomes("skipped", "neg"), targets=[LITERT_GPU]))
    assert (code, lines[0]) == (1, "1 new fault.")
    assert "Not compared: 2 cases that one of the two runtimes skips." in lines
    assert lines[-1] == "Compared 12 results, pairing S1/qti-gpu with litert:gpu."

    other = night("good", targets=[LITERT_GPU | {"accelerator": "xnnpack"}])
    code, lines = diff(nnapi, other)
    assert (code, lines[0], "--pair" in lines[1]) == (3, "Nothing was compared.", True)
    assert diff(nnapi, other, "--pair", "qti-npu=xnnpack")[0] == 0
    with pytest.raises(api.ConformanceError, match="write S1/qti-npu or S1/qti-gpu"):
        diff(nnapi, other, "--pair", "dsp=xnnpack")


def test_markdown_and_json_say_the_same(night):
    runs = night("good"), night("bad", becomes("unsupported", "neg", message="no `NEG` @all"))
    code, lines = diff(*runs, "--markdown")
    assert (code, lines[0]) == (1, "# 1 new fault, 2 cases no longer accelerated")
    assert "  - `t/neg[n=1]`: pass -> unsupported, `` no `NEG` @all ``" in lines

    code, lines = diff(*runs, "--json")
    found = json.loads("\n".join(lines))
    assert (code, found["exit_code"], found["compared"]) == (1, 1, 14)
    assert [(each["kind"], each["case"], len(each["results"])) for each in found["changes"]] == [
        ("new_fault", "t/add[n=3,relu]", 6),
        ("lost_support", "t/neg[n=1]", 2),
    ]
