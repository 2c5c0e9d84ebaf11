"""Fails real cases by a rule that the diagnosis never sees, and checks that it names the rule."""

import random
from dataclasses import replace

import pytest

import conformance
from conformance.choices import Mode
from conformance.diagnosis import findings_of
from conformance.diagnosis.analysis import diagnose
from conformance.diagnosis.learner import Observation, learn
from conformance.diagnosis.uses import Use
from conformance.judge import Verdict
from conformance.results import Symptom
from tests.support import ROOT, write_cases

CASES = """
- name: conv
  op: CONV_2D
  matrix: {dilation: [1, 2, 3], stride: [1, 2], depth: [3, 4, 6, 8], batches: [1, 2]}
  inputs:
    input: {shape: [$batches, 8, 9, $depth]}
  constants:
    filter: {shape: [2, 2, 2, $depth]}
    bias: {shape: [2]}
  params: {dilation: $dilation, stride: $stride}
  variations: [[nchw], [quant8]]
- name: pool
  op: $op
  matrix:
    op: [MAX_POOL_2D, AVERAGE_POOL_2D]
    activation: [none, relu, relu6]
    stride: [1, 2]
    side: [4, 5, 7]
  inputs:
    input: {shape: [1, $side, 6, 2]}
  params: {filter: 2, stride: $stride, activation: $activation}
- name: softmax
  op: SOFTMAX
  matrix: {axis: [-2, -1, 0, 1], length: [2, 3, 5, 8]}
  inputs:
    input: {shape: [3, $length]}
  params: {axis: $axis}
- name: add
  op: ADD
  matrix: {rows: [1, 4], length: [2, 3, 5, 8, 9]}
  inputs:
    a: {shape: [4, $length]}
    b: {shape: [$rows, $length]}
- name: chain
  matrix: {first: [TANH, ABS, NEG], second: [SOFTMAX, FLOOR, RELU], length: [2, 3, 5, 8]}
  inputs:
    x: {shape: [3, $length]}
  operations:
    - {op: $first, inputs: [x], outputs: [y]}
    - {op: $second, inputs: [y], outputs: [z]}
"""


@pytest.fixture(scope="module")
def passes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("correct")
    cases = conformance.load_cases(write_cases(folder / "t.yaml", CASES))
    run = conformance.run(cases, device="simulated", out=folder / "out")
    assert run.exit_code == 0
    return [replace(result, verdict=Verdict.PASS) for result in run.results()]


def having(*words, but=()):
    """Picks results by their ids."""
    return lambda r: all(w in r.id for w in words) and not any(w in r.id for w in but)


def failed(results, *rules, verdict=Verdict.MISMATCH):
    died = Symptom.DIED if verdict is Verdict.CRASH else None
    return [
        replace(r, verdict=verdict, symptom=died) if any(rule(r) for rule in rules) else r
        for r in results
    ]


def titles(results):
    return [finding.title.replace(" (unconfirmed)", "") for finding in diagnose(results)]


DILATED = having("conv", "nchw", "quant8", but=["dilation=1"])
RELU6 = having("pool", "relu6")
INNER = having("softmax", but=["axis=-1", "axis=1"])
BROADCAST = having("add", "rows=1")
PAIR = having("first=ABS", "second=FLOOR")
FAULTS = {
    "CONV_2D, quantized, is wrong when the layout is NCHW and dilation > 1: 32 of 32": DILATED,
    "AVERAGE_POOL_2D and MAX_POOL_2D are wrong when activation = relu6: 12 of 12": RELU6,
    "SOFTMAX is wrong when axis is not the last: 8 of 8": INNER,
    "ADD is wrong when an operand is broadcast: 5 of 5": BROADCAST,
    "FLOOR is wrong when it reads the result of ABS: 4 of 4": PAIR,
}
MORE_FAULTS = {
    "CONV_2D is wrong when input channels is not a multiple of 4: 96 of 96": lambda r: (
        "depth=3" in r.id or "depth=6" in r.id
    ),
    "CONV_2D is wrong when input batches > 1: 96 of 96": having("batches=2"),
    "MAX_POOL_2D is wrong in every case: 18 of 18": having("MAX_POOL"),
}


@pytest.mark.parametrize(("title", "rule"), (FAULTS | MORE_FAULTS).items(), ids=lambda _: "")
def test_one_fault_is_one_finding(passes, title, rule):
    assert titles(failed(passes, rule)) == [title]


def test_five_faults_are_five_findings(passes):
    assert sorted(titles(failed(passes, *FAULTS.values()))) == sorted(FAULTS)


def test_two_faults_in_one_operation(passes):
    other = having("conv", "stride=2", "batches=2", but=["quant8"])
    assert titles(failed(passes, DILATED, other)) == [
        "CONV_2D, quantized, is wrong when the layout is NCHW and dilation > 1: 32 of 32",
        "CONV_2D, float, is wrong when stride > 1 and input batches > 1: 24 of 24",
    ]


def test_a_fault_is_one_finding_across_families(passes):
    assert titles(failed(passes, having("stride=2"))) == [
        "AVERAGE_POOL_2D, CONV_2D and MAX_POOL_2D are wrong when stride > 1: 114 of 114"
    ]


def test_a_fault_that_one_operation_shows_clearly_is_told_from_noise_in_another(passes):
    chance = random.Random(0)
    results = failed(passes, having("stride=2"), lambda r: "conv" in r.id and chance.random() < 0.5)
    clear = [each for each in diagnose(results) if each.condition == "when stride > 1"]
    (noise,) = (each for each in diagnose(results) if each not in clear)
    assert (sum(each.count for each in clear), noise.ops) == (114, ("CONV_2D",))


def test_a_crash_stands_apart_from_wrong_answers(passes):
    results = failed(failed(passes, having("MAX_POOL")), having("AVERAGE"), verdict=Verdict.CRASH)
    assert {f.ops: f.verdict for f in diagnose(results)} == {
        ("MAX_POOL_2D",): Verdict.MISMATCH,
        ("AVERAGE_POOL_2D",): Verdict.CRASH,
    }


def test_a_failing_graph_goes_under_the_operation_that_fails_alone(passes):
    (finding,) = diagnose(failed(passes, lambda result: "SOFTMAX" in result.ops))
    assert (finding.ops, finding.count) == (("SOFTMAX",), 16 + 12)
    assert finding.case == "t/softmax[axis=-1,length=2]"


@pytest.mark.slow
def test_a_planted_fault_on_a_bundled_suite(tmp_path):
    cases = conformance.load_cases(ROOT / "suites/ranking/topk_v2.yaml")
    run = conformance.run(cases, device="simulated:topk_unsorted", out=tmp_path / "out")
    assert [finding.sentence for finding in findings_of(run)] == ["TOPK_V2 is wrong when k > 16"]


def test_one_graph_blames_none_of_its_operations_above_the_rest(passes):
    results = failed(passes, having("first=ABS,second=FLOOR,length=5"))
    assert titles(results) == ["ABS and FLOOR are wrong in one graph: 1 of 1"]


@pytest.mark.parametrize("seed", range(10))
def test_random_failures_get_no_condition(passes, seed):
    chance = random.Random(seed)
    results = failed(passes, lambda result: "conv" in result.id and chance.random() < 0.15)
    assert [f.condition for f in diagnose(results)] == ["in some cases, with no condition found"]


@pytest.mark.parametrize("seed", range(10))
def test_every_failure_is_in_exactly_one_finding(passes, seed):
    chance = random.Random(seed)
    results = [
        replace(result, mode=mode, target=target, verdict=chance.choice(list(Verdict)))
        for result in chance.sample(passes, 12)
        for mode in chance.sample(["sync", "burst", "cached"], 2)
        for target in ("npu", "gpu")
    ]
    found = diagnose(results)
    members = [(finding.target, *member) for finding in found for member in finding.members]
    assert sorted(members) == sorted((r.target, r.id, r.mode) for r in results if r.verdict.fails)
    assert all(f.count == len(f.members) <= f.total for f in found)


def test_declined_cases_are_no_evidence(passes):
    declined = failed(passes, having("pool", but=["relu6"]), verdict=Verdict.UNSUPPORTED)
    assert titles(failed(declined, having("MAX_POOL", "relu6"))) == [
        "MAX_POOL_2D is wrong in every case: 6 of 6"
    ]


def test_a_fault_of_one_mode(passes):
    sample = passes[::7]
    others = [replace(result, mode=mode) for result in sample for mode in ("burst", "cached")]
    assert titles(failed(passes + others, lambda result: result.mode == "burst")) == [
        f"any operation is wrong in mode burst: {len(sample)} of {len(sample)}"
    ]


def test_a_fault_that_shows_in_every_mode_names_none(passes):
    results = passes + [replace(result, mode="burst") for result in passes]
    assert titles(failed(results, DILATED)) == [
        "CONV_2D, quantized, is wrong when the layout is NCHW and dilation > 1: 64 of 64"
    ]


def test_a_new_failure_leads_a_finding_that_is_mostly_known(passes):
    new = "t/add[rows=1,length=9]"
    results = [replace(r, known="" if r.id == new else "*") for r in failed(passes, BROADCAST)]
    assert [(f.case, f.known) for f in diagnose(results)] == [(new, False)]


def test_results_without_features_go_by_operation_and_type(passes):
    bare = [replace(result, features={}) for result in passes]
    assert titles(failed(bare, having("conv", "quant8"))) == [
        "CONV_2D, quantized, is wrong: 96 of 96"
    ]


def test_a_stored_run_from_before_features():
    run = conformance.open_run(ROOT / "tests/results/stored/format_1")
    assert [(f.title, f.case) for f in findings_of(run)] == [
        ("ADD is wrong in every case (unconfirmed): 1 of 1", "sample/clamped")
    ]


@pytest.mark.parametrize(
    "value",
    ["nhwc 1 2", "pair x", "axis 1 0", "shape nan inf", "affine 0", "range nan inf", "", 1e308],
)
def test_damaged_features_lose_no_failure(passes, value):
    def damaged(result):
        keys = [key for key in result.features if len(key) % 2]
        return replace(result, features=result.features | dict.fromkeys(keys, value))

    results = [damaged(r) if n % 2 else r for n, r in enumerate(failed(passes, RELU6, PAIR))]
    assert sum(finding.count for finding in diagnose(results)) == 12 + 4


def test_unrelated_operations_that_each_fail_now_and_then_stay_apart(passes):
    draws = random.Random(0)
    culprits = ["CONV_2D", "MAX_POOL_2D", "SOFTMAX", "ADD"]
    broken = {
        each.id
        for op in culprits
        for each in draws.sample([r for r in passes if list(r.ops) == [op]], 2)
    }
    found = diagnose(failed(passes, lambda r: r.id in broken, verdict=Verdict.ERROR))
    assert sorted(op for each in found for op in each.ops) == sorted(culprits)
    assert len(found) == len(culprits)


def test_one_case_that_fails_in_every_mode_is_not_most_cases(passes):
    one, *others = (each for each in passes if each.id.startswith("t/add") and each.mode == "sync")
    in_modes = [replace(one, mode=mode, verdict=Verdict.MISMATCH) for mode in Mode]
    alike = [replace(one, id=each.id) for each in others[:3]]
    (finding,) = diagnose([*in_modes, *alike])
    assert finding.sentence == "ADD is wrong in some cases, with no condition found"


def test_no_term_names_an_operand_for_which_the_failing_operation_has_no_place():
    """Such a term would only serve to leave other operations out."""

    def seen(op, activation, failed, more=()):
        use = Use(op, {"type": "float32", "activation": activation, **dict(more)}, "sync")
        return [Observation([use], failed)] * 20

    failures = seen("ADD", "relu", True) + seen("MUL", "relu", True)
    passes = seen("ADD", "none", False) + seen("LSTM", "relu", False, {"projection is given": True})
    condition = learn(failures + passes, failures[0].uses[0], ()).condition
    assert [term.quantity for term in condition.terms] == ["activation"]
