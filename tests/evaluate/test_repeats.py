"""Safety, repeats and modes, on the simulated driver."""

from dataclasses import replace

import numpy as np
import pytest

import conformance
from conformance.choices import Mode
from conformance.evaluate import evaluate_cases
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Outcome, RepeatOutcome, Status
from conformance.targets.simulated import CORRECT_DRIVERS, FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import ExecutionFault
from tests.support import NNAPI_ERRORS, write_cases

CASES = """
    - {name: add, op: ADD, inputs: {a: {shape: [2, 3]}, b: {shape: [3]}}}
    - {name: add_whole_vectors, op: ADD, inputs: {a: {shape: [2, 4]}, b: {shape: [4]}}}
    - {name: sub, op: SUB, inputs: {a: {shape: [5]}, b: {shape: [5]}}, variations: [quant8]}
    - {name: softmax, op: SOFTMAX, inputs: {x: {shape: [2, 5]}}}
    - name: dense
      op: FULLY_CONNECTED
      inputs: {x: {shape: [2, 4]}, w: {shape: [3, 4]}, b: {shape: [3]}}
"""
ALL = {"add", "add_whole_vectors", "sub", "sub[quant8]", "softmax", "dense"}
NOT_SAMPLED = "sub[quant8]"
MISHANDLINGS = {
    "output_overrun": ("unsafe", {"add"}, "8 bytes past the end of output"),
    "input_overwritten": ("unsafe", {"softmax"}, "bytes of input x"),
    "output_tail_unwritten": ("unsafe", {"sub", "sub[quant8]"}, "1 of 5 values were never written"),
    "stale_repeat": ("mismatch", ALL, "a stale answer to new inputs"),
    "noise": ("unstable", {"dense"}, "the same inputs gave pass, and then mismatch"),
    "burst_lags": ("mismatch", ALL, "a stale answer to new inputs"),
    "memory_offset_ignored": ("mismatch", ALL, "wrong"),
    "dynamic_shape_wrong": ("mismatch", ALL, "expected shape"),
    "small_buffer_accepted": ("error", ALL, "too small a buffer gave success"),
    "cache_fails_to_load": ("error", ALL, "claimed support, then failed to compile"),
}


@pytest.fixture
def load(tmp_path):
    return lambda entries: conformance.load_cases(write_cases(tmp_path / "t.yaml", entries))


@pytest.mark.parametrize("fault", [n for n in FAULTS if isinstance(FAULTS[n], ExecutionFault)])
def test_a_default_run_finds_it_on_exactly_the_right_cases_and_modes(load, tmp_path, fault):
    verdict, names, message = MISHANDLINGS[fault]
    run = conformance.run(load(CASES), device=f"simulated:{fault}", modes=(), out=tmp_path / "out")
    modes = [FAULTS[fault].mode] if FAULTS[fault].mode else list(Mode)
    failures = list(run.failures())
    tried = {(f"t/{n}", m) for n in names for m in modes if m is Mode.SYNC or n != NOT_SAMPLED}
    assert {(r.id, r.mode) for r in failures} == tried
    assert {(r.verdict, message in r.message) for r in failures} == {(verdict, True)}
    assert not any("output output" in r.message for r in failures)

    replayed = conformance.load_cases(run.folder / failures[-1].evidence)
    options = {"device": failures[-1].target, "modes": [failures[-1].mode]}
    (again,) = conformance.run(replayed, **options, out=tmp_path / "again").results()
    assert (again.id, again.message) == (failures[-1].id, failures[-1].message)


@pytest.mark.parametrize("form", CORRECT_DRIVERS)
def test_an_honest_form_passes_in_every_mode(load, tmp_path, form):
    cases = load(CASES)
    run = conformance.run(cases, device=f"simulated:{form}", modes=["ALL"], out=tmp_path / "out")
    assert [r.verdict for r in run.results()] == ["pass"] * len(cases) * len(Mode)


@pytest.mark.parametrize(
    "entry",
    [
        "op: ABS, inputs: {x: {data: [3]}}",
        "op: ABS, inputs: {x: {shape: [4], data: {fill: 2}}}",
        "op: REDUCE_SUM, inputs: {x: {shape: [40]}}, params: {axes: [0]}",
        "op: LOGICAL_NOT, inputs: {x: {type: bool, data: [true, true]}}",
        "op: ABS, inputs: {x: {type: int32, data: [8]}}",
        "op: ARGMAX, inputs: {x: {data: [1, 5, 2]}}, params: {axis: 0}",
        "op: GATHER, inputs: {x: {shape: [3]}, i: {type: int32, data: [2]}}, params: {axis: 0}",
    ],
)
def test_a_stale_answer_shows_whatever_the_data(load, entry):
    (judged,) = evaluate_cases(load(f"- {{name: t, {entry}}}"), SimulatedTarget("stale_repeat"))
    assert (judged.result.verdict, judged.result.cts_verdict) == ("mismatch", "pass")


def test_what_a_mode_cannot_take_is_skipped(load, tmp_path):
    cases = load("""
        - {name: open, op: ABS, inputs: {x: {shape: [2]}}, outputs: {y: {shape: [0]}}}
        - name: bad
          op: ABS
          inputs: {x: {shape: [2]}}
          outputs: {y: {shape: [3]}}
          expect_error: true
    """)
    run = conformance.run(cases, device="simulated", modes=["all"], out=tmp_path / "out")
    others = {(r.id, r.mode, r.verdict) for r in run.results() if r.verdict != "pass"}
    assert others == {("t/open", "fenced", "skipped"), ("t/bad", "dynamic", "skipped")}


class Altered:
    """The honest driver, with each outcome changed."""

    def __init__(self, change):
        self._honest, self._change = SimulatedTarget(), change
        self.identity = self._honest.identity

    def run(self, jobs, timeout):
        return map(self._change, self._honest.run(jobs, timeout))


def with_repeat(position, change):
    def changed(outcome):
        repeats = list(outcome.repeats)
        repeats[position] = change(repeats[position])
        return replace(outcome, repeats=repeats)

    return changed


def plus(amount):
    return lambda repeat: RepeatOutcome([repeat.outputs[0] + np.float32(amount)])


def wrong_twice(first, last):
    def changed(outcome):
        spoiled = replace(outcome, outputs=[outcome.outputs[0] + np.float32(first)])
        return with_repeat(-1, plus(last))(spoiled)

    return changed


@pytest.mark.parametrize(
    ("change", "mode", "verdict"),
    [
        (with_repeat(-1, plus(1e-6)), "sync", "pass"),
        (with_repeat(-1, plus(1)), "sync", "unstable"),
        (with_repeat(0, plus(1)), "sync", "mismatch"),
        (wrong_twice(1, 1 + 1e-6), "sync", "mismatch"),
        (lambda o: replace(o, repeats=[o.repeats[0]] * 2), "sync", "mismatch"),
        (wrong_twice(1, 2), "sync", "unstable"),
        (
            with_repeat(-1, lambda _: RepeatOutcome(error=NNAPI_ERRORS["OP_FAILED"])),
            "sync",
            "unstable",
        ),
        (with_repeat(0, lambda _: RepeatOutcome(error=NNAPI_ERRORS["OP_FAILED"])), "sync", "error"),
        (
            with_repeat(-1, lambda _: RepeatOutcome(error=NNAPI_ERRORS["OUT_OF_MEMORY"])),
            "sync",
            "pass",
        ),
        (with_repeat(1, lambda r: r._replace(shapes=[(0, 3)])), "dynamic", "pass"),
        (with_repeat(1, lambda r: r._replace(shapes=[(3, 2)])), "dynamic", "mismatch"),
        (
            with_repeat(1, lambda _: RepeatOutcome(error=NNAPI_ERRORS["OP_FAILED"])),
            "dynamic",
            "pass",
        ),
        (
            lambda _: Outcome(Status.FAILED, Stage.EXECUTE, error=NNAPI_ERRORS["OP_FAILED"]),
            "dynamic",
            "error",
        ),
        (
            lambda outcome: replace(outcome, first_try="it crashed after 3 others"),
            "sync",
            "unstable",
        ),
    ],
)
def test_later_executions(load, change, mode, verdict):
    (judged,) = evaluate_cases(load(CASES)[:1], Altered(change), mode=Mode(mode))
    assert judged.result.verdict == verdict


def test_a_failure_on_unknown_shapes_alone_is_excused_with_its_code_and_stage(load):
    failures = [Outcome(Status.FAILED, Stage.COMPILE, error=NNAPI_ERRORS["OP_FAILED"])]
    target = Altered(lambda outcome: failures.pop() if failures else outcome)
    excused, after = evaluate_cases(load(CASES)[:1] * 2, target, mode=Mode.DYNAMIC)
    assert (excused.result.verdict, after.result.verdict) == ("unsupported", "pass")
    assert excused.result.message.startswith("OP_FAILED at compile")


def test_random_samples_may_differ_from_run_to_run(load):
    cases = load(
        """
        - name: t
          op: RANDOM_MULTINOMIAL
          inputs: {logits: {data: [[0, 1, 2]]}, seeds: {type: int32, data: [1, 2]}}
          params: {samples: 4000}
    """
    )
    reordered = with_repeat(-1, lambda repeat: RepeatOutcome([repeat.outputs[0][:, ::-1]]))
    (judged,) = evaluate_cases(cases, Altered(reordered))
    assert judged.result.verdict == "pass"
