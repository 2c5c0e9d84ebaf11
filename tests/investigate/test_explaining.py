"""A run asks the target about its failures, and ends with proven sentences and tiny cases."""

import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

import conformance as api
from conformance.diagnosis import findings_of
from conformance.evaluate import evaluate_cases
from conformance.runtimes.base import Stage
from conformance.targets import open as open_module
from conformance.targets.protocol import Outcome, Status
from conformance.targets.simulated import SimulatedTarget
from tests.support import conformance, results_in, write_cases

pytestmark = pytest.mark.slow

TWO_FAULTS = "strides_swapped+conv_channel_tail_dropped"
CONVOLUTIONS = """
    - name: "conv \\n# <b>"
      op: CONV_2D
      matrix: {depth: [4, 7], width: [1, 2]}
      inputs: {x: {shape: [2, 6, 7, $depth]}}
      constants: {w: {shape: [3, 2, 2, $depth]}, b: {shape: [3]}}
      params: {stride: {height: 2, width: $width}, activation: relu}
"""
CHANNELS = "CONV_2D is wrong when input channels > 4 and not a multiple of 4"
STRIDES = (
    "CONV_2D, DEPTHWISE_CONV_2D, GROUPED_CONV_2D and TRANSPOSE_CONV_2D are wrong "
    "when stride height ≠ width"
)
UNARY = """
    - name: each
      op: $op
      matrix: {op: [ABS, TANH, SOFTMAX, RELU, L2_NORMALIZATION, LOGISTIC, NEG], n: [3, 8, 20]}
      inputs: {x: {shape: [2, $n]}}
    - name: pair
      op: $op
      matrix: {op: [ADD, MUL, MAXIMUM], n: [3, 8, 20]}
      inputs: {a: {shape: [2, $n]}, b: {shape: [$n]}}
    - name: pool
      op: MAX_POOL_2D
      inputs: {x: {shape: [1, 4, 4, 2]}}
      params: {filter: 2}
"""


def findings_in(folder):
    return json.loads((folder / "findings.json").read_bytes())


def verdict(path, driver):
    (judged,) = evaluate_cases(api.load_cases(path), SimulatedTarget(driver))
    return judged.result.verdict


class Meddling(SimulatedTarget):
    """Lets a function change each outcome. It gets the number of jobs so far."""

    def __init__(self, change, driver="float32"):
        super().__init__(driver)
        self._change, self.jobs = change, 0

    def run(self, jobs, timeout):
        for outcome in super().run(jobs, timeout):
            self.jobs += 1
            yield self._change(outcome, self.jobs)


def spoiled(outcome):
    def wrong(outputs):
        return [np.where(each > 0, 0, 100).astype(each.dtype) for each in outputs]

    repeats = [each._replace(outputs=wrong(each.outputs)) for each in outcome.repeats]
    return replace(outcome, outputs=wrong(outcome.outputs), repeats=repeats)


@pytest.fixture
def run_on(tmp_path, monkeypatch):
    def run(target, text, **options):
        monkeypatch.setattr(open_module, "SimulatedTarget", lambda *_: target)
        cases = api.load_cases(write_cases(tmp_path / "t.yaml", text))
        return api.run(cases, device="simulated", out=tmp_path / "run", explain=True, **options)

    return run


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explained")
    path, device = write_cases(folder / "t.yaml", CONVOLUTIONS), f"simulated:{TWO_FAULTS}"
    options = "--device", device, "--mode=sync", "--jobs=1"
    done = conformance("run", path, *options, "--out", folder / "run", explain=True)
    assert conformance("run", path, *options, "--out", folder / "plain").code == done.code == 1
    return folder / "run"


@pytest.mark.xdist_group("explained")
class TestTwoFaultsInOneOperation:
    def test_each_has_its_own_confirmed_sentence(self, explained):
        found = findings_in(explained)
        assert {(f["sentence"], f["confirmed"]) for f in found} == {
            (CHANNELS, True),
            (STRIDES, True),
        }

    def test_each_reduced_case_shows_only_its_fault_and_its_twin_passes(self, explained):
        for finding in findings_in(explained):
            own, other = TWO_FAULTS.split("+")[:: 1 if finding["sentence"] == STRIDES else -1]
            reduced, twin = (explained / finding[key] for key in ("reduced", "passing_twin"))
            assert [verdict(reduced, each) for each in (own, other)] == ["mismatch", "pass"]
            assert verdict(twin, TWO_FAULTS) == "pass"

    def test_a_repro_says_where_it_comes_from(self, explained):
        (finding,) = (each for each in findings_in(explained) if each["sentence"] == CHANNELS)
        path = explained / finding["reduced"]
        (case,) = api.load_cases(path)
        assert path.name.startswith("conv_2d_wrong-")
        assert {"input", "filter", "bias", "output"} <= {o.name for o in case.model.main.operands}
        for text in (path.read_text("utf-8"), path.with_suffix(".c").read_text("utf-8")):
            header = " ".join(text.replace("//", "").split())[:700]
            for part in (CHANNELS, f"Driver: {TWO_FAULTS}", "<b>[depth=7", "expected"):
                assert part in header

    def test_experiments_are_no_results(self, explained):
        plain = explained.with_name("plain")
        assert results_in(explained) == results_in(plain)
        assert sum(each["count"] for each in findings_in(explained)) == 3
        assert not any(each["confirmed"] or each["reduced"] for each in findings_in(plain))
        assert all("(unconfirmed)" in each["title"] for each in findings_in(plain))

    def test_the_report_is_rebuilt_from_the_folder_even_past_a_damaged_line(
        self, explained, tmp_path
    ):
        copy = shutil.copytree(explained, tmp_path / "copy")
        (copy / "findings.json").unlink()
        with (copy / "explanations.jsonl").open("a") as file:
            file.write('\n{"target": "cut o')
        assert conformance("report", copy).code == 0
        assert findings_in(copy) == findings_in(explained)
        markdown = conformance("report", copy, "--markdown").stdout
        assert markdown.count("- Confirmed: ") == markdown.count("- It passes with one change") == 2


def test_a_fault_that_hides_behind_another_is_found(run_on):
    text = (
        CONVOLUTIONS.replace("[4, 7]", "[7]")
        .replace("[1, 2]}", "[1]}")
        .replace("- name", "- &c\n      name")
    )
    again = "    - {<<: *c, name: again}\n"
    found = findings_of(run_on(SimulatedTarget(TWO_FAULTS), text + again))
    assert {finding.sentence for finding in found} == {CHANNELS, STRIDES}


def test_a_threshold_is_bisected(run_on):
    text = "- {name: a, op: TOPK_V2, inputs: {x: {shape: [3, 90]}}, params: {k: 50}}"
    (finding,) = findings_of(run_on(SimulatedTarget("topk_unsorted"), text))
    assert finding.title == "TOPK_V2 is wrong when k > 16: 1 of 1"
    assert finding.explanation.difference == "k: 16 in place of 17"
    assert "the type" in dict(finding.explanation.irrelevant)


def test_a_fault_that_needs_an_unknown_shape_says_so_in_any_mode(run_on):
    """Android 10's ARGMAX has such a fault. Mode `dynamic` is one way to leave a shape unknown."""

    class WrongWhereUnknown(SimulatedTarget):
        def run(self, jobs, timeout):
            for job in jobs:
                (outcome,) = super().run([job], timeout)
                is_known = all(each.is_fully_specified for each in job.model.main.output_operands)
                is_spared = is_known or "NEG" not in job.model.operation_names
                yield outcome if is_spared else spoiled(outcome)

    text = """
        - {name: known, op: NEG, inputs: {x: {shape: [5]}}}
        - {name: open, op: NEG, inputs: {x: {shape: [5]}}, outputs: {y: {shape: unknown}}}
    """
    (finding,) = findings_of(run_on(WrongWhereUnknown("float32"), text, modes=["sync", "dynamic"]))
    assert finding.title == "NEG is wrong when a shape is left unknown: 3 of 3"


def test_experiments_that_were_cut_off_claim_no_more_than_the_run_shows(tmp_path):
    """The first experiments are close to the failing case, so they may all have failed."""
    text = "- {name: a, op: TOPK_V2, matrix: {k: [2, 50]}, inputs: {x: {shape: [90]}},"
    path = write_cases(tmp_path / "t.yaml", text + " params: {k: $k}}")
    device, folder = "simulated:topk_unsorted", tmp_path / "run"
    conformance("run", path, "--device", device, "--mode=sync", "--out", folder)
    line = {"target": device, "id": "t/a[k=50]", "mode": "sync", "kind": "wrong"}
    line |= {"condition": {"ops": ["TOPK_V2"], "terms": []}, "inside": [20, 20]}
    (folder / "explanations.jsonl").write_text(json.dumps(line) + "\n")
    conformance("report", folder)
    assert [each["title"] for each in findings_in(folder)] == [
        "TOPK_V2 is wrong in some cases, with no condition found (unconfirmed): 1 of 2"
    ]


def test_a_driver_that_fails_at_random_is_unstable_and_gets_no_condition(run_on):
    chance = random.Random(0)
    driver = Meddling(lambda outcome, _: spoiled(outcome) if chance.random() < 0.4 else outcome)
    (finding,) = findings_of(run_on(driver, UNARY))
    assert (finding.condition, finding.verdict, finding.confirmed) == (
        "unstable",
        "unstable",
        False,
    )
    assert 0.2 < finding.rate < 0.6
    assert f"came back in {finding.rate:.0%} of" in finding.title


def test_a_driver_that_is_wrong_everywhere_gives_one_finding(run_on):
    (finding,) = findings_of(run_on(Meddling(lambda outcome, _: spoiled(outcome)), UNARY))
    assert (finding.subject, finding.count, finding.confirmed) == ("any operation", 31, True)


@pytest.mark.parametrize("ending", ["interrupted", "lost"])
def test_reduce_goes_on_where_the_experiments_were_cut_off(run_on, tmp_path, ending):
    def cut_off(outcome, jobs):
        if jobs > 40 and ending == "interrupted":
            raise KeyboardInterrupt
        return Outcome(Status.LOST, Stage.BUILD, message="unplugged") if jobs > 40 else outcome

    text = "- {name: a, op: TOPK_V2, inputs: {x: {shape: [3, 90]}}, params: {k: 50}}"
    driver, folder = Meddling(cut_off, "topk_unsorted"), tmp_path / "run"
    driver.identity = SimulatedTarget("topk_unsorted", "simulated:topk_unsorted").identity
    if ending == "interrupted":
        with pytest.raises(KeyboardInterrupt):
            run_on(driver, text)
    else:
        assert run_on(driver, text).exit_code == 1
    (finding,) = findings_in(folder)
    assert not finding["confirmed"]
    assert api.load_cases(folder / finding["reduced"])[0].inputs[0].size < 90

    assert conformance("reduce", folder).code == 0
    (finding,) = findings_in(folder)
    assert (finding["sentence"], finding["confirmed"]) == ("TOPK_V2 is wrong when k > 16", True)
    assert len(list(folder.glob("reduced/*.yaml"))) == 1


def test_experiments_keep_to_their_time(tmp_path):
    path, options = (
        write_cases(tmp_path / "t.yaml", UNARY),
        ("--device=simulated:stale_repeat", "--mode=sync", "--jobs=1"),
    )
    done = conformance(
        "run", path, *options, "--explain-minutes", 1e-6, "--out", tmp_path / "a", explain=True
    )
    assert (done.code, "time for experiments is up" in done.text) == (1, True)
    assert not any(each["confirmed"] for each in findings_in(tmp_path / "a"))
    assert conformance("run", path, *options, "--explain-minutes", "nan").code == 2


def test_a_tolerance_made_for_other_data_is_not_turned_on_a_correct_driver(run_on):
    text = """
        - name: exact_on_whole_numbers
          tolerance: {atol: 0, rtol: 0}
          relaxed: true
          op: ELU
          inputs: {a: {data: [-60, 9]}}
          params: {alpha: 2}
    """
    run = run_on(SimulatedTarget("elu_ignores_alpha"), text)
    (case,) = api.load_cases(run.folder / "reduced")
    assert (case.tolerance, verdict(run.folder / "reduced", "float16")) == ("bounds", "pass")


def test_merged_shards_keep_their_explanations(tmp_path):
    text = "- {name: a, op: TOPK_V2, matrix: {k: [20, 30]}, inputs: {x: {shape: [40]}},"
    text += " params: {k: $k}}"
    options = write_cases(tmp_path / "t.yaml", text), "--device=simulated:topk_unsorted"
    for shard in (1, 2):
        arguments = "--mode=sync", "--jobs=1", f"--shard={shard}/2", "--out", tmp_path / str(shard)
        conformance("run", *options, *arguments, explain=True)
    conformance("report", tmp_path / "1", tmp_path / "2", "--out", tmp_path / "whole")
    (finding,) = findings_in(tmp_path / "whole")
    assert finding["title"] == "TOPK_V2 is wrong when k > 16: 2 of 2"
    assert verdict(tmp_path / "whole" / finding["passing_twin"], "topk_unsorted") == "pass"
