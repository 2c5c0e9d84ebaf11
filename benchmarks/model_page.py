"""Measures how soon the page of a model with 1,000 layers is usable, beside one with 10.

Each model is really checked, on a correct simulated driver and on a faulty one.
docs/benchmarks.md has the results.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import onnx
from onnx import helper
from playwright.sync_api import sync_playwright

from benchmarks.report import TIMED_SEARCH, opened

DEVICES = ["--device", "simulated:float32", "--device", "simulated:coarse_exp"]
OPERATORS = "Tanh", "Neg", "Exp", "Sqrt"
SEARCHES = ["exp", "layer_99", "no such layer", ""]
OPENINGS = 5


def checked_chain(folder: Path, length: int) -> Path:
    """Checks a chain of so many layers, and returns its report."""
    nodes = [
        helper.make_node(OPERATORS[n % len(OPERATORS)], [f"t{n}"], [f"t{n + 1}"], f"layer_{n}")
        for n in range(length)
    ]
    ends = [[helper.make_tensor_value_info(f"t{n}", 1, [1, 64])] for n in (0, length)]
    graph, model = helper.make_graph(nodes, "chain", *ends), folder / f"chain_{length}.onnx"
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), model)
    command = [sys.executable, "-m", "conformance", "check", model, *DEVICES, "--no-explain"]
    subprocess.run([*command, "--out", folder / model.stem], capture_output=True)
    return folder / model.stem / "index.html"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, medians = playwright.chromium.launch(executable_path=shutil.which("chromium")), []
        for length in (10, 1000):
            report = checked_chain(Path(folder), length)
            openings = [opened(browser, report, ".plot") for _ in range(OPENINGS)]
            medians.append(statistics.median(seconds for _, seconds in openings))
            search = max(openings[-1][0].evaluate(TIMED_SEARCH, words) for words in SEARCHES)
            print(
                f"{length:,} layers: {report.stat().st_size / 1e6:.1f} MB, usable after "
                f"{medians[-1]:.2f} s, and a search takes at most {search:.0f} ms"
            )
    print(f"The long model's page takes {medians[1] / medians[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
