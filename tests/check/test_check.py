"""Tests which layers `check` blames, which it leaves undecided, and what it writes."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from conformance.cases import load_cases
from conformance.choices import Mode, Preference
from conformance.evaluate import evaluate_cases
from conformance.judge import Verdict
from conformance.model import OperandType
from conformance.results import open_run
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Outcome, Status
from conformance.targets.simulated import CORRECT_DRIVERS, SimulatedTarget
from tests.check.support import (
    Driver,
    apply,
    chain,
    changed_outcome,
    convolve,
    normal,
    operations,
    with_input,
)
from tests.support import conformance, shared


@pytest.mark.slow
def test_a_right_model_of_300_layers_takes_five_compilations(check, tmp_path):
    done = check(chain(tmp_path, ["CONV_2D", "TANH", "NEG"] * 100), driver := Driver())
    assert (done.exit_code, done.verdict, done.first) == (0, "right", None)
    assert "Takes 300 of 300 layers: 100 CONV_2D" in done.output
    assert list(done.verdicts.values()) == ["pass"] * 300
    assert len(driver.jobs) == 5
    assert open_run(done.folder).exit_code == 0


@pytest.mark.slow
def test_the_first_wrong_layer_is_named_and_reduced(residual, tmp_path):
    out, fault = tmp_path / "out", "simulated:activation_dropped"
    done = conformance(
        "check", residual, "--device", "simulated", "--device", fault, "--out", out, explain=True
    )
    assert done.code == 1
    correct, faulty = done.stdout.split(f"\n{fault}, at feature level 8")
    assert "Wrong" not in correct
    assert faulty.splitlines()[-2:] == [
        "simulated: right",
        f"{fault}: driver_fault at #2 CONV_2D mobilenet/block",
    ]
    (failure,) = open_run(out).failures()
    assert (failure.id, failure.target) == ("mobilenet/block #2", fault)
    reduced = out / "reduced" / f"conv_2d_wrong-{failure.evidence.rpartition('-')[2]}.yaml"
    assert str(reduced) in faulty
    assert reduced.with_suffix(".c").exists()
    assert (out / "index.html").stat().st_mtime_ns >= reduced.stat().st_mtime_ns
    (case,) = load_cases([reduced])
    assert case.inputs[0].size < 6 * 6 * 4
    assert next(evaluate_cases([case], SimulatedTarget("activation_dropped"))).result.verdict.fails
    assert next(evaluate_cases([case], SimulatedTarget())).result.verdict is Verdict.PASS


def test_a_fusion_fault_is_narrowed_to_its_two_layers(check, residual):
    done = check(residual, "residual_fused_before_activation")
    assert (done.exit_code, done.first) == (1, "join #3")
    assert "#3 ADD join wrong together with #2 CONV_2D mobilenet/block:" in done.text
    assert done.verdicts["join #3"] == done.verdicts["mobilenet/block #2"] == "pass"
    assert done.verdicts["mobilenet/block #2 + join #3"] == "mismatch"


def test_a_slight_fusion_fault_is_found_by_the_bounds_of_a_pair(check, tmp_path):
    def override(job, _):
        main = job.model.main
        hidden = {it.outputs[0] for it in main.operations if it.name == "ABS"} - {*main.outputs}
        neg = [it for it in main.operations if it.name == "NEG" and it.inputs[0] in hidden]
        if not neg:
            return None
        operands, operations = list(main.operands), list(main.operations)
        for each in neg:  # It computes x * -1.00005.
            factor = operands[each.inputs[0]]._replace(shape=(1,), value=np.float32([-1.00005]))
            activation = factor._replace(
                type=OperandType.INT32, shape=(), value=np.array(0, np.int32)
            )
            inputs = each.inputs[0], len(operands), len(operands) + 1
            operands += [factor._replace(name="factor"), activation._replace(name="none")]
            operations[operations.index(each)] = each._replace(name="MUL", inputs=inputs)
        main = replace(main, operands=tuple(operands), operations=tuple(operations))
        return next(SimulatedTarget().run([replace(job, model=replace(job.model, main=main))], 60))

    model = chain(tmp_path, ["CONV_2D", "CONV_2D", "CONV_2D", "ABS", "NEG", "CONV_2D", "CONV_2D"])
    done = check(model, Driver(override=override))
    assert (done.first, done.verdicts["n3 #3 + n4 #4"]) == ("n4 #4", "mismatch")


def test_layers_that_share_a_tensor_run_together(check, tmp_path):
    builder, image = with_input()
    shared_tensor = convolve(builder, image, "shared")
    root = apply(builder, "SQRT", "root", shared_tensor)
    aside = apply(builder, "TANH", "aside", image)
    apply(builder, "MUL", "end", apply(builder, "ADD", "both", shared_tensor, root), aside)
    done = check(builder.save(tmp_path), "in_place_overwrites_shared_tensor")
    assert done.first == "both #3"
    assert "together with #0 CONV_2D shared and #1 SQRT root:" in done.text


@pytest.mark.slow
def test_a_fault_of_five_layers_is_found_inside_a_model_too_deep_to_decide(check, tmp_path):
    needed = ["CONV_2D", "NEG", "ABS", "NEG", "TANH"]
    model = chain(tmp_path, ["CONV_2D"] * 5 + needed + ["CONV_2D"] * 12)

    def override(job, _):
        is_fused = " ".join(needed) in " ".join(operations(job))
        is_hidden = len(job.outputs) == 1
        return changed_outcome(job, np.negative) if is_fused and is_hidden else None

    done = check(model, Driver(override=override))
    assert done.first == "n9 #9"
    assert "among 5 layers from #5 CONV_2D n5 on" in done.text


def test_a_fault_of_long_models_is_proved_by_their_first_results(check, tmp_path):
    builder, last = with_input((4, 32), type_="int8", scale=0.1)
    for position in range(12):
        result = builder.tensor((4, 32), "int8", 0.1, name=f"n{position}")
        weights = builder.constant(np.linalg.qr(normal(32, 32))[0] * 127, "int8", 1 / 127)
        last = builder.node("FULLY_CONNECTED", [last, weights, -1], [result])
    done = check(builder.save(tmp_path), "long_model_gives_zeros")
    assert done.verdicts["n0 #0 .. n8 #8, with every result an output"] == "mismatch"
    assert (done.exit_code, done.first) == (1, "n8 #8")


@pytest.mark.slow
def test_wrong_outputs_within_wide_bounds_are_a_fault_that_replays(check, tmp_path):
    def override(job, _):
        is_long = len(operations(job)) > 13 and len(job.outputs) == 1
        return changed_outcome(job, lambda y: y * np.float32(1.01)) if is_long else None

    done = check(chain(tmp_path, ["CONV_2D"] * 16), driver := Driver(override=override))
    assert (done.exit_code, done.verdict, done.first) == (1, "driver_fault", "n13 #13")
    assert "within its bounds, but its result is 1% off" in done.text
    run = open_run(done.folder)
    (case,) = map(run.saved_case, run.failures())
    assert next(evaluate_cases([case], driver)).result.verdict.fails
    assert not next(evaluate_cases([case], SimulatedTarget("winograd"))).result.verdict.fails


def test_a_saturated_softmax_does_not_hide_a_fault_of_long_models(check, tmp_path):
    builder, last = with_input()
    for position in range(7):
        last = convolve(builder, last, f"n{position}", activation=0)
    apply(builder, "SOFTMAX", "scores", last, options="Softmax", beta=1e6)

    def override(job, _):
        is_long = len(operations(job)) > 5 and len(job.outputs) == 1
        is_seen = is_long and "SOFTMAX" not in operations(job)
        return changed_outcome(job, lambda y: y * np.float32(2)) if is_seen else None

    done = check(builder.save(tmp_path), Driver(override=override))
    assert (done.verdict, done.first) == ("driver_fault", "n5 #5")
    assert "the outputs don't show it" in done.model["message"]
    assert "Saturated outputs hide errors" in done.text


def test_a_layer_that_is_wrong_only_in_a_long_model_is_the_one_blamed(check, tmp_path):
    def override(job, _):
        main = job.model.main
        if len(main.operations) < 8 or len(main.inputs) > 1:
            return None
        changed = [it._replace(name="ABS") if it.name == "NEG" else it for it in main.operations]
        model = replace(job.model, main=replace(main, operations=tuple(changed)))
        return next(SimulatedTarget().run([replace(job, model=model)], 60))

    done = check(chain(tmp_path, ["TANH", "NEG"] + ["TANH"] * 8), Driver(override=override))
    assert (done.verdict, done.first) == ("driver_fault", "n1 #1")


@pytest.mark.parametrize("is_read_wrongly", [False, True])
def test_an_error_that_comes_of_exposing_a_result_is_only_a_note(check, tmp_path, is_read_wrongly):
    def override(job, _):
        """Forgets to write a result that a later operation also reads, or its readers' too."""
        main = job.model.main
        read = {index for each in main.operations for index in each.inputs}
        spoiled = [at for at, index in enumerate(main.outputs) if index in read][1:2]
        if not spoiled:
            return None
        (right,) = SimulatedTarget().run([job], 60)
        end = len(main.outputs) if is_read_wrongly else spoiled[0] + 1
        outputs = [y / 2 if spoiled[0] <= at < end else y for at, y in enumerate(right.outputs)]
        *others, rerun = right.repeats
        return replace(right, outputs=outputs, repeats=[*others, rerun._replace(outputs=outputs)])

    done = check(chain(tmp_path, ["CONV_2D", "TANH", "NEG", "CONV_2D"]), Driver(override=override))
    assert done.verdict == "right"
    assert "#1 TANH n1 wrong if every result is made an output" in done.text


def test_an_error_that_no_layer_accounts_for_is_not_right(check, tmp_path):
    def override(job, _):
        is_whole = len(operations(job)) == 8 and len(job.outputs) == 1
        return changed_outcome(job, lambda y: y * np.float32(1.015)) if is_whole else None

    done = check(chain(tmp_path, ["TANH", "CONV_2D"] * 4), Driver(override=override), "--relaxed")
    assert (done.exit_code, done.verdict) == (3, "not_checked")
    assert "the output n7 is 1.5% off" in done.model["message"]


@pytest.mark.parametrize(
    ("fault", "first"), [("input_overwritten", "scores #2"), ("stale_repeat", "wide #0")]
)
def test_faults_around_the_kernels_are_found(check, tmp_path, fault, first):
    builder, number = with_input((1, 1))
    inputs = [number, builder.weights((5, 1)), -1]
    wide = builder.node("FULLY_CONNECTED", inputs, [builder.tensor((1, 5), name="wide")])
    flipped = apply(builder, "NEG", "flipped", wide)
    apply(builder, "SOFTMAX", "scores", flipped, options="Softmax", beta=1.0)
    assert check(builder.save(tmp_path), fault).first == first


def test_inputs_that_leave_a_model_idle_are_weak_evidence(check, tmp_path, residual):
    assert "weak evidence" not in check(residual).text
    builder, image = with_input()
    negative = apply(builder, "NEG", "negative", apply(builder, "ABS", "size", image))
    convolve(builder, convolve(builder, apply(builder, "RELU", "dead", negative), "a"), "b")
    assert "weak evidence here: they leave 3 of 5 layers" in check(builder.save(tmp_path)).text


def test_alike_failures_are_listed_once_by_the_first(check, tmp_path):
    builder, image = with_input()
    convolve(builder, convolve(builder, image, "wide", depth=8), "narrow", depth=1)
    done = check(builder.save(tmp_path), "activation_dropped")
    assert "Wrong:\n    #0 CONV_2D wide and 1 more\n      mismatch: result[" in done.output
    assert json.loads((done.folder / "findings.json").read_text())[0]["case"] == "wide #0"
    assert done.model["inputs"] == ["Inputs: all random, from --seed 0."]


def test_lines_fit_the_window(check, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    builder, image = with_input()
    convolve(builder, image, ";".join(["model/" * 12 + "conv"] * 3))
    lines = check(builder.save(tmp_path), "activation_dropped").output.splitlines()
    assert max(len(line) for line in lines if not line.startswith("Report: ")) <= 60


def test_one_step_among_zeros_is_no_fault(check, tmp_path):
    builder, image = with_input(type_="uint8", scale=0.5)
    doubled = builder.node("ADD", [image, image], [builder.tensor((1, 6, 6, 4), "uint8", 1.1)])
    builder.node("MUL", [doubled, image], [builder.tensor((1, 6, 6, 4), "uint8", 2e4)])

    def some_a_step_up(job, _):
        return changed_outcome(job, lambda y: y + (y < 255) * np.uint8([1, 0, 0, 0]))

    done = check(builder.save(tmp_path), Driver(override=some_a_step_up))
    assert done.verdict == "right"
    assert done.model["outputs"][0]["relative_error"] > 0.25


def test_sparse_activations_show_what_a_long_relaxed_sum_hides(check, tmp_path):
    builder, image = with_input((1, 6, 6, 128))
    convolve(builder, image, "deep", activation=0)
    model = builder.save(tmp_path)

    done = check(
        model, Driver(override=lambda job, _: changed_outcome(job, lambda y: y / 2)), "--relaxed"
    )
    assert done.verdicts == {"deep #0, with most activations set to 0": "mismatch"}
    done = check(model, "float16", "--relaxed")
    assert done.exit_code == 0
    assert "as near as correct implementations get" in done.model["layers"][0]["message"]


def test_a_layers_name_does_not_widen_its_tolerance(check, tmp_path):
    builder, image = with_input(type_="uint8", scale=0.5)
    total = builder.tensor((1, 6, 6, 4), "uint8", 1.7, name="mobilenet/sum")
    builder.node("ADD", [image, image], [total])

    def three_steps_off(job, _):
        return changed_outcome(job, lambda y: y + np.array([3, 0, 0, 0], np.uint8))

    assert check(builder.save(tmp_path), Driver(override=three_steps_off)).exit_code == 1


def test_declined_layers_stay_on_the_cpu_and_split_the_model(check, tmp_path):
    def decline(job, _):
        return Outcome(Status.DECLINED, Stage.SUPPORT) if "ABS" in operations(job) else None

    model = chain(tmp_path, ["NEG", "TANH", "ABS", "SQRT", "NEG"])
    done = check(model, driver := Driver(override=decline))
    assert done.exit_code == 0
    assert "Takes 4 of 5 layers" in done.output
    assert "Stay on the CPU:\n    #2 ABS n2\n      the accelerator declines it" in done.output
    as_an_app = [operations(job) for job in driver.jobs if len(job.outputs) == 1]
    assert ["NEG", "TANH"] in as_an_app
    assert ["SQRT", "NEG"] in as_an_app
    done = check(chain(tmp_path, ["ABS"]), Driver(override=decline))
    assert (done.exit_code, done.verdict) == (3, "not_checked")


@pytest.mark.slow
def test_an_apps_settings_reach_the_driver_and_the_reducer(check, residual):
    options = "--relaxed", "--preference", "LOW_POWER", "--mode", "burst", "--explain-minutes=0.1"
    done = check(residual, driver := Driver("activation_dropped"), *options, reduce=True)
    assert "/reduced/" in done.output
    settings = {(job.model.relaxed, job.preference, job.mode) for job in driver.batches[0]}
    assert settings == {(True, Preference.LOW_POWER, Mode.BURST)}
    assert {job.preference for job in driver.jobs} == {Preference.LOW_POWER}
    (reduced,) = done.folder.glob("reduced/*.yaml")
    assert "Reduced from the case mobilenet/block #2 with --mode burst" in reduced.read_text()


@pytest.mark.slow
def test_a_full_size_mobilenet(check, tmp_path):
    from benchmarks.mobilenet import QUANT8_SIGNED, MobileNet, model_bytes

    (model := tmp_path / "mobilenet.tflite").write_bytes(model_bytes(MobileNet(QUANT8_SIGNED).case))
    done = check(model, "many_channels_reuse_bias")
    assert "Takes 29 of 29 layers" in done.output
    assert done.first == "layer_12 #12"  # The first with over 256 channels.
    assert list(done.verdicts.values())[:12] == ["pass"] * 12


@pytest.mark.parametrize("name", CORRECT_DRIVERS)
@pytest.mark.slow
def test_a_real_model_is_clean_on_correct_drivers(check, name):
    done = check(shared("data/models/tflite/kws_ref_model.tflite"), name)
    assert (done.exit_code, done.first) == (0, None)


def test_through_adb(start_phone, residual, tmp_path):
    phone = start_phone(driver="activation_dropped", declines=("TANH",), driver_api_level=29)
    out = tmp_path / "out"
    done = phone.run(
        sys.executable,
        "-m",
        "conformance",
        "check",
        residual,
        "--device",
        phone.serial,
        "--out",
        out,
        "--preference",
        "sustained_speed",
        "--explain-minutes=0.2",
        explain=True,
    )
    assert done.returncode == 1, done.stderr
    assert f"{phone.serial}/test-npu, at feature level 3" in done.stdout
    assert "Stay on the CPU:\n    #0 TANH squash" in done.stdout
    assert done.stdout.endswith("driver_fault at #2 CONV_2D mobilenet/block\n")
    assert len(list(out.glob("reduced/*.yaml"))) == 1
