"""What Android 8.1, 10 and 11 do differently gives no false verdict and no wrong feature level."""

import sys

import pytest

from tests.phone.config import ACCELERATOR, ANDROID_CPU, SERIAL, Plant
from tests.support import results_in, write_cases

COMMAND = sys.executable, "-m", "conformance"
HIDDEN_FAILURE = "no output was written, which is how Android 8.1 shows a failed execution"


@pytest.fixture
def run(start_phone, tmp_path):
    """Gives the exit code, and each case's verdict and message by its name."""

    def run(entries, api_level, plants=()):
        cases, out = write_cases(tmp_path / "cases.yaml", entries), tmp_path / str(api_level)
        arguments = ["--device", SERIAL, "--out", out, "--mode", "sync", "--jobs", "1"]
        done = start_phone(api_level=api_level, plants=plants).run(
            *COMMAND, "run", cases, *arguments
        )
        return done.returncode, {
            result["id"].removeprefix("cases/"): (result["verdict"], result.get("message", ""))
            for result in results_in(out)
        }

    return run


def test_what_only_android_8_lacks_is_skipped(run):
    entries = """
    - {name: floor, op: FLOOR, inputs: {a: {data: [0.5, 1.25]}}}
    - {name: open, op: RELU, inputs: {a: {data: [1.5], shape: [0]}}, outputs: {y: {shape: [1]}}}
    - name: unweighted
      op: LSH_PROJECTION
      params: {projection: dense}
      inputs: {seeds: {data: [[0.125, 0.5]]}, input: {type: int32, data: [1, 2, 3]}}
    - name: svdf
      op: SVDF
      inputs:
        input: {shape: [1, 2]}
        feature_weights: {shape: [3, 2]}
        time_weights: {shape: [3, 4]}
        bias: {shape: [3]}
        state: {shape: [1, 12]}
    """
    assert run(entries, api_level=27) == (
        0,
        {
            "floor": ("pass", ""),
            "open": ("skipped", "an input of unknown shape needs Android 9"),
            "unweighted": ("skipped", "an omitted operand needs Android 9"),
            "svdf": ("skipped", "SVDF as it is defined today needs Android 9"),
        },
    )
    _, found = run(entries, api_level=28)
    assert list(found.values()) == [("pass", "")] * 4


def test_untouched_outputs_on_android_8_are_a_failed_execution(run):
    entries = """
    - {name: fails, op: RELU, inputs: {a: {data: [0.5, 1.25]}}}
    - {name: fails_later, op: TANH, inputs: {a: {data: [0.5, 1.25]}}}
    - {name: half_written, op: FLOOR, inputs: {a: {data: [0.5, 1.25]}}}
    - name: invalid
      op: ADD
      inputs: {a: {data: [1, 2]}, b: {data: [1, 2, 3]}}
      outputs: {sum: {shape: [3]}}
      expect_error: true
    """
    plants = (
        Plant("OP_FAILED", "RELU"),
        Plant("OP_FAILED", "TANH", after="TANH"),
        Plant("half_written", "FLOOR"),
    )
    _, found = run(entries, api_level=27, plants=plants)
    assert {name: verdict for name, (verdict, _) in found.items()} == {
        "fails": "error",
        "fails_later": "unstable",
        "half_written": "unsafe",
        "invalid": "pass",
    }
    assert found["fails"][1].endswith(HIDDEN_FAILURE)
    assert found["fails_later"][1] == "the same inputs worked once, and then gave OP_FAILED"
    assert found["invalid"][1] == f"refused at execute: {HIDDEN_FAILURE}"


def test_an_answer_that_equals_the_poison_is_no_failure_on_android_8(run):
    # The poison is the first answer with its top bit flipped, and the other inputs are rotated.
    entries = """
    - name: largest
      op: MAX_POOL_2D
      params: {filter: 1, stride: 2, padding: valid}
      inputs: {a: {type: quant8_asymm, scale: 1, shape: [1, 2, 2, 1], data: [5, 133, 133, 133]}}
    """
    assert run(entries, api_level=27) == (0, {"largest": ("pass", "")})


@pytest.mark.parametrize(
    ("options", "accelerator", "cpu"),
    [
        ({"api_level": 29, "driver_api_level": 28}, 2, 3),
        ({"api_level": 30}, 4, 4),
        ({"api_level": 30, "driver_api_level": 35}, 4, 4),
        (
            {"plants": (Plant("BAD_STATE", function="Device_getFeatureLevel", times=1),)},
            "unknown",
            8,
        ),
    ],
)
def test_devices_gives_each_feature_level(start_phone, options, accelerator, cpu):
    done = start_phone(**options).run(*COMMAND, "devices", "--device", SERIAL)
    assert f"{ACCELERATOR}  feature level {accelerator}  " in done.stdout
    assert f"{ANDROID_CPU}  feature level {cpu}  " in done.stdout
