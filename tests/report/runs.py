"""Makes run folders for the report's tests, and finds parts of its pages."""

import json
import shutil
from urllib.parse import urlencode

import conformance as api
from conformance.report.html import write_report
from tests.support import results_in, write_cases

MARKUP = "</script><img src=x onerror=alert(1)><!--{{script}}"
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


def run_of(folder, cases, device, **options):
    loaded = api.load_cases(write_cases(folder / "t.yaml", cases))
    return api.run(loaded, device=device, out=folder / "out", **options)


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
