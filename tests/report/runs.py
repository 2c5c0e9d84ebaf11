"""Makes run folders for the report's tests, and finds parts of its pages."""

import json
import shlex
import shutil
from urllib.parse import urlencode

from playwright.sync_api import expect

import conformance as api
from conformance.report.html import write_report
from tests.support import command, conformance, results_in, write_cases

MARKUP = "</script><img src=x onerror=alert(1)><!--{{script}}"
COARSE_EXP, CORRECT = "simulated:coarse_exp", "simulated:float32"
PHONE = {
    "name": "R58M/npu",
    "kind": "accelerator",
    "device": "R58M",
    "accelerator": "npu",
    "accelerator_version": "4.2",
    "model": MARKUP,
    "android_version": "14",
}
FAULTS = (
    "simulated:activation_dropped+pool_channel_tail_unwritten+accepts_any_activation"
    "+single_element_crashes+softmax_overflows"
)
CASES = f"""
    - name: clamped
      description: "{MARKUP}"
      op: ADD
      inputs: {{a: {{data: [1, -40]}}, b: {{data: [10]}}}}
      params: {{activation: relu}}
    - name: "{MARKUP}"
      op: ADD
      inputs: {{"<b>a</b>": {{data: [1, -2, 3]}}, b: {{data: [-10]}}}}
      params: {{activation: relu}}
    - name: tail
      op: MAX_POOL_2D
      inputs:
        x: {{type: quant8_asymm, scale: 1, shape: [1, 3, 5, 18], data: {{uniform: [50, 250]}}}}
      params: {{filter: {{height: 1, width: 2}}}}
    - {{name: lone, op: REDUCE_MAX, inputs: {{x: {{data: [-1]}}}}, params: {{axes: [0]}}}}
    - {{name: overflow, op: SOFTMAX, inputs: {{x: {{data: [[100, 101]]}}}}}}
    - name: invalid
      op: ADD
      inputs: {{a: {{shape: [2]}}, b: {{shape: [2]}}}}
      params: {{activation: 7}}
      expect_error: true
    - name: many
      matrix: {{n: {list(range(120))}}}
      op: SUB
      inputs: {{a: {{shape: [2]}}, b: {{shape: [2]}}}}
"""
EVERY_FAULT = (
    "simulated:padding_mirrored+requantization_truncates+output_overrun+input_overwritten+noise"
    "+output_tail_unwritten+burst_lags+single_element_crashes+deep_conv_in_float16"
)
EVERY_KIND = """
    - name: padded
      description: The padding is uneven.
      op: CONV_2D
      inputs: {x: {type: float16, shape: [2, 5, 6, 2]}}
      constants: {w: {type: float16, shape: [3, 2, 2, 2]}, b: {type: float16, shape: [3]}}
      params: {padding: {top: 1, bottom: 0, left: 0, right: 1}}
      variations: [nchw]
    - name: biased
      op: CONV_2D
      inputs: {x: {shape: [1, 24, 24, 4]}}
      constants: {w: {shape: [4, 1, 1, 4]}, b: {shape: [4]}}
      params: {padding: valid}
      variations: [quant8]
    - name: long_sums
      op: CONV_2D
      inputs: {x: {shape: [1, 6, 6, 576]}}
      constants: {w: {shape: [6, 1, 1, 576]}, b: {shape: [6]}}
      params: {padding: valid}
    - name: overrun
      op: ADD
      inputs: {a: &three {type: float16, shape: [3]}, b: *three}
    - {name: in_place, op: SOFTMAX, inputs: {x: {type: float16, shape: [2, 5]}}}
    - {name: unwritten, op: SUB, inputs: {a: *three, b: *three}}
    - name: racing
      op: FULLY_CONNECTED
      inputs: {x: {type: float16, shape: [9, 4]}}
      constants: {w: {type: float16, shape: [9, 4]}, b: {type: float16, shape: [9]}}
    - {name: stale, op: NEG, inputs: {x: {type: float16, data: [1, 2, 3.5]}}}
    - {name: lone, op: REDUCE_MAX, inputs: {x: {data: [-1]}}, params: {axes: [0]}}
    - name: chain
      inputs: {x: {type: float16, shape: [1, 4, 4, 2]}}
      constants: {w: {type: float16, shape: [2, 2, 2, 2]}, b: {type: float16, shape: [2]}}
      operations:
        - {op: ABS, inputs: [x], outputs: [right]}
        - {op: NEG, inputs: [x], outputs: [t1]}
        - {op: MAXIMUM, inputs: [t1, right], outputs: [t2]}
        - {op: NEG, inputs: [t2], outputs: [t3]}
        - {op: MINIMUM, inputs: [t3, t3], outputs: [t4]}
        - op: CONV_2D
          inputs: [t4, w, b]
          params: {padding: {top: 1, bottom: 0, left: 0, right: 1}}
          outputs: [y]
      outputs: [right, y]
    - {name: wide, op: L2_NORMALIZATION, relaxed: true, inputs: {x: {shape: [1, 4000]}}}
    - {name: square, op: SQUARE, inputs: {x: {data: [2]}}, expect: [4]}
"""


def run_of(folder, cases, device, **options):
    loaded = api.load_cases(write_cases(folder / "t.yaml", cases))
    return api.run(loaded, device=device, out=folder / "out", **options)


def checked(model, *options):
    """Checks a model, and returns the report and each target's entry of model.json."""
    conformance("check", model, "--no-explain", "--out", model.parent / "out", *options)
    results = json.loads((model.parent / "out/model.json").read_bytes())
    return model.parent / "out/index.html", {each["target"]: each for each in results}


def edited(run, folder, *, target=None, options=None, result=lambda _: {}):
    """Copies a run with one target, as another phone or other options would have left it."""
    shutil.copytree(run.folder, folder)
    header = json.loads((folder / "run.json").read_bytes())
    header["targets"][0] |= target or {}
    header["options"] |= options or {}
    name = header["targets"][0]["name"]
    lines = (json.dumps(each | {"target": name} | result(each)) for each in results_in(folder))
    (folder / "results.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "run.json").write_text(json.dumps(header), encoding="utf-8")
    return rebuilt(folder)


def rebuilt(folder):
    run = api.open_run(folder)
    write_report(run)
    return run


def case(name, **more):
    return urlencode({"view": "case", "id": f"t/{name}", **more})


def fact(scope, name):
    return scope.locator(f'dt:text-is("{name}") + dd')


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def arguments(scope, verb="run"):
    """Copies a command with its button, and returns what follows `conformance`."""
    button = scope.get_by_label(f"Copy the {verb} command")
    button.click()
    expect(button).to_have_text("Copied")
    program, *rest = shlex.split(button.page.evaluate("navigator.clipboard.readText()"))
    assert program == "conformance"
    return rest


def outcomes(folder):
    keys = "id", "target", "mode", "verdict", "message"
    return [tuple(result[key] for key in keys) for result in results_in(folder)]


def saved_files(page, folder):
    """Presses a finding's button, and returns the folder that its zip file holds."""
    with page.expect_download() as started:
        page.get_by_role("button", name="Save for the vendor").click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    shutil.unpack_archive(path, folder)
    return path.with_suffix("")


def replay(words, out):
    """Runs a copied command in this process, with its results in `out`, and returns its code."""
    return command(*words, "--no-explain", "--jobs=1", "--out", out).code
