"""Slowdowns are told from noise, and latencies stand beside the CPU's. The times are made up."""

import math
import random
from dataclasses import replace
from pathlib import Path

import pytest

from conformance.judge import Verdict
from conformance.results import Result, Run, RunWriter
from conformance.results.latency import Latency, latency_by_operation
from conformance.results.slowdowns import compare_speed
from conformance.runner import RunOptions
from conformance.runner.recorder import new_header
from conformance.targets.protocol import Identity, Kind, Times

NPU = Identity("phone/npu", Kind.ACCELERATOR, "phone", accelerator="npu", model="Pixel")
CPU = replace(NPU, name="phone/cpu", kind=Kind.ANDROID_CPU, accelerator="nnapi-reference")
OPS = "ADD", "MUL", "CONV_2D", "MEAN", "PAD"


def result(ops, number, times, target=NPU, verdict=Verdict.PASS):
    name = f"{'_'.join(ops)}/{number}"
    return Result(name, target.name, "sync", verdict, verdict, ops, executed=True, times=times)


def run_of(*targets, folder=Path(), time=10, **options):
    return Run(folder, new_header(targets, RunOptions(devices=["phone"], time=time, **options)))


def night(seed, slower=lambda ops, number: 1, compiling=lambda ops, number: 1, noise=0.1):
    """Each run has a speed of its own, each time scatters, and a tenth of compilations stall."""
    rng = random.Random(seed)
    speed = rng.uniform(1, 1 + 3 * noise)
    for ops in [*((op,) for op in OPS), ("ADD", "MUL")]:
        for number in range(12):
            usual = (1 + number) * speed
            median, compiled = (usual * math.exp(rng.gauss(0, noise)) for _ in range(2))
            compiled = compiled * compiling(ops, number) + 8 * (rng.random() < 0.1)
            times = Times(compiled, median=median * slower(ops, number), spread=median * noise)
            yield result(ops, number, times)


def compared(old, new, runs=None):
    return compare_speed(*runs or (run_of(NPU), run_of(NPU)), zip(old, new, strict=True))


def found(old, new):
    return [(each.op, each.stage) for each in compared(old, new).slowdowns]


@pytest.mark.parametrize("noise", [0, 0.1, 0.3])
def test_unchanged_runs_have_no_slowdown(noise):
    assert not any(found(night(n, noise=noise), night(n + 20, noise=noise)) for n in range(20))


def test_a_slow_operation_is_named_and_its_graphs_are_not():
    (slowdown,) = compared(night(0), night(1, lambda ops, _: 3 if "MUL" in ops else 1)).slowdowns
    assert (slowdown.op, slowdown.stage, slowdown.of) == ("MUL", "execute", 12)
    assert 2.3 < slowdown.factor < 3.5
    assert str(slowdown).startswith(f"MUL takes {slowdown.factor:.1f} times as long to execute")


def test_slow_compiling_is_named():
    new = night(1, compiling=lambda ops, _: 3 if ops == ("PAD",) else 1)
    assert found(night(0), new) == [("PAD", "compile")]


@pytest.mark.parametrize(("cases", "factor"), [(4, 3), (1, 100)])
def test_some_cases_of_an_operation_are_enough(cases, factor):
    new = night(1, lambda ops, number: factor if ops == ("MEAN",) and number < cases else 1)
    (slowdown,) = compared(night(0), new).slowdowns
    assert (slowdown.op, slowdown.cases) == ("MEAN", cases)


def test_a_slowdown_of_everything_is_one_finding_and_hides_no_worse_one():
    assert found(night(0), night(1, lambda *_: 3)) == [("most operations", "execute")]
    new = night(1, lambda ops, _: 30 if ops == ("PAD",) else 3)
    assert found(night(0), new) == [("PAD", "execute"), ("most operations", "execute")]


def test_a_quiet_phone_shows_a_small_slowdown():
    new = night(1, lambda ops, _: 1.4 if ops == ("PAD",) else 1, noise=0.01)
    assert found(night(0, noise=0.01), new) == [("PAD", "execute")]


def test_a_slowdown_shows_even_if_the_old_run_had_a_slow_night():
    new = night(22, lambda ops, _: 3 if ops == ("PAD",) else 1, noise=0.15)
    assert found(night(2, lambda *_: 2, noise=0.15), new) == [("PAD", "execute")]


def test_getting_quicker_and_waiting_for_a_core_are_no_slowdowns():
    assert not found(night(0), night(1, lambda ops, _: 1 if ops == ("PAD",) else 0.2))
    busy = [
        replace(each, times=replace(each.times, median_wait=each.times.median * 0.8))
        for each in night(1, lambda *_: 5)
    ]
    assert not found(night(0), busy)


@pytest.mark.parametrize(
    ("old", "reason"),
    [
        (run_of(NPU, time=None), "the old run had no --time and the new one --time 10"),
        (run_of(NPU, preference="low_power"), "had --preference low_power and the new one no"),
        (run_of(replace(NPU, device="other")), "different device: other before, and phone now"),
        (run_of(replace(NPU, model="Moto")), "different phone: Moto before, and Pixel now"),
    ],
)
def test_other_settings_and_other_phones_are_not_compared(old, reason):
    comparison = compared(night(0), night(1, lambda *_: 100), (old, run_of(NPU)))
    assert (comparison.slowdowns, comparison.compared) == ([], 0)
    assert reason in comparison.not_compared[0]


def test_another_build_on_the_same_phone_is_compared():
    old = run_of(replace(NPU, accelerator_version="1", fingerprint="last night's"), label="old")
    assert compared(night(0), night(1), (old, run_of(NPU))).compared == 72


def test_latency_is_beside_the_cpus_on_the_cases_that_both_got_right(tmp_path):
    run = run_of(NPU, CPU, folder=tmp_path)
    rows = [
        (("ADD",), 0, 1, NPU, Verdict.PASS),
        (("ADD",), 1, 50, NPU, Verdict.PASS),
        (("ADD",), 2, 0.1, NPU, Verdict.MISMATCH),
        (("ADD",), 0, 4, CPU, Verdict.PASS),
        (("ADD",), 2, 8, CPU, Verdict.PASS),
        (("MUL",), 0, 7, NPU, Verdict.PASS),
        (("ADD", "MUL"), 0, 9, NPU, Verdict.PASS),
    ]
    with RunWriter(tmp_path, run.header) as writer:
        for ops, number, median, target, verdict in rows:
            writer.add(result(ops, number, Times(median=median), target, verdict), None)
    assert latency_by_operation(run) == [
        Latency(NPU.name, "MUL", 1, 7),
        Latency(NPU.name, "ADD", 1, 1, CPU.name, 4),
        Latency(CPU.name, "ADD", 2, 6),
    ]
