"""Measures the report of 100,000 results with 5,000 failures, beside pytest-html's of the same.

The results are those of a real run on a faulty simulated driver, repeated under new ids, with
times and logs such as a phone adds. An argument gives another number of results.
It needs `pip install pytest-html`. docs/benchmarks.md has the results.
"""

import gzip
import itertools
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright
from playwright.sync_api import TimeoutError as PageTimeout

from benchmarks.measuring import conformance_run, cost_of
from conformance.results import RunWriter, open_run
from conformance.results.outlines import read_outline_lines
from conformance.results.records import OUTLINES_FILE
from conformance.targets.protocol import Times

DRIVER = "simulated:padding_mirrored+requantization_truncates+softmax_overflows"
SELECTION = ["--op", "CONV_2D", "--op", "MAX_POOL_2D", "--op", "SOFTMAX", "--mode", "sync"]
SAMPLE = ["--shard", "1/5"]
RESULTS_PER_FAILURE = 20
LOG_LINES = 12
MOST_SECONDS = 45
"""If pytest-html's report takes longer than this to open, the ratio is a lower bound."""
SEARCHES = ["conv", "quant8 stride", "expected", "no such case", "pool 7", ""]

# Hands the results to the plugin as pytest would, which spares minutes of running empty tests.
PEER_CONFTEST = """
import json, pathlib, pytest

def pytest_runtestloop(session):
    plugin = next(each for each in session.config.pluginmanager.get_plugins()
                  if type(each).__name__ == "SelfContainedReport")
    for name, failure in json.loads(pathlib.Path("rows.json").read_text()).items():
        for when, text in (("setup", ""), ("call", failure), ("teardown", "")):
            outcome = "failed" if text else "passed"
            report = pytest.TestReport(name, (name, 0, name), {}, outcome, text or None, when)
            plugin.pytest_runtest_logreport(report)
    return True
"""

# Times a search until the frame that shows its answer has been drawn.
TIMED_SEARCH = """async (words) => {
    const field = document.querySelector("input[type=search]"), started = performance.now();
    field.value = words;
    field.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - started;
}"""


def logcat(chance: random.Random) -> str:
    return "\n".join(
        f"03-14 09:{chance.randrange(60):02}:{chance.uniform(0, 60):06.3f}  812 "
        f"{chance.randrange(900, 9000)} W npu-hal: node {chance.randrange(40)}: "
        f"buffer 0x{chance.getrandbits(40):x} of {chance.randrange(10**5)} bytes was remapped"
        for _ in range(LOG_LINES)
    )


def large_run(folder: Path, size: int) -> dict[str, str]:
    """Writes a large run, and returns each result's id with the text of its failure."""
    command = conformance_run("--device", DRIVER, *SELECTION, *SAMPLE, "--out", folder / "real")
    subprocess.run(command, capture_output=True)
    real = open_run(folder / "real")
    failing = itertools.cycle(real.failures())
    others = itertools.cycle(each for each in real.results() if not each.verdict.fails)
    lines = read_outline_lines(real.folder / OUTLINES_FILE)
    outlines = {each["id"]: each for each in map(json.loads, lines)}
    chance, rows, copies = random.Random(0), {}, []
    options = real.header.options | {"shard": None}  # The report of a lone shard is incomplete.
    header = replace(real.header, cases=size, results={}, options=options)
    with RunWriter(folder / "run", header) as writer:
        for number in range(size):
            result = next(others if number % RESULTS_PER_FAILURE else failing)
            times = Times(*(chance.lognormvariate(0, 1.5) for _ in range(4)))
            outline = outlines[result.id] | {"id": f"{result.id}[seed={number}]"}
            copies.append(json.dumps(outline, separators=(",", ":")))
            result = replace(result, id=outline["id"], times=times)
            if result.verdict.fails:
                result = replace(result, message=f"{result.message} #{number}", log=logcat(chance))
            writer.add(result, None)
            rows[result.id] = f"{result.message}\n{result.log}" if result.verdict.fails else ""
        writer.write_outlines([gzip.compress("\n".join(copies).encode(), 1)])
    (real.folder / "failures").rename(folder / "run" / "failures")
    return rows


def peer_report(folder: Path, rows: dict[str, str]) -> Path:
    (folder / "rows.json").write_text(json.dumps(rows), encoding="utf-8")
    (folder / "conftest.py").write_text(PEER_CONFTEST, encoding="utf-8")
    options = ["--html=peer.html", "--self-contained-html"]
    subprocess.run([sys.executable, "-m", "pytest", *options], cwd=folder, capture_output=True)
    return folder / "peer.html"


def opened(browser: Browser, path: Path, content: str) -> tuple[Page, float]:
    """Opens a page, and also returns the seconds until `content` is drawn and it responds."""
    page = browser.new_page()
    page.set_default_timeout(MOST_SECONDS * 1000)
    started = time.perf_counter()
    page.goto(path.as_uri(), wait_until="commit")
    page.locator(content).first.wait_for()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return page, time.perf_counter() - started


def main() -> None:
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        rows = large_run(folder, size)
        writing = cost_of([sys.executable, "-m", "conformance", "report", str(folder / "run")])
        ours, peer = folder / "run" / "index.html", peer_report(folder, rows)
        print(f"{size:,} results, {sum(map(bool, rows.values())):,} failures")
        print(f"conformance report  {writing.seconds:.1f} s, {writing.peak_bytes / 1e6:.0f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, seconds = opened(browser, ours, ".finding")
        print(f"ours         {ours.stat().st_size / 1e6:6.1f} MB, usable after {seconds:.2f} s")
        for view in ("Results", "Matrix"):
            page.get_by_role("link", name=view, exact=True).click()
            page.get_by_role("heading", name=view).wait_for()
            times = [page.evaluate(TIMED_SEARCH, words) for words in SEARCHES]
            median = statistics.median(times)
            print(f"  searching the {view.lower()}: {median:.0f} ms, at most {max(times):.0f} ms")
        try:
            bound, (_, peer_seconds) = "", opened(browser, peer, ".results-table-row")
        except PageTimeout:
            bound, peer_seconds = "over ", MOST_SECONDS
        megabytes = peer.stat().st_size / 1e6
        print(f"pytest-html  {megabytes:6.1f} MB, usable after {bound}{peer_seconds:.2f} s")
        print(f"ours is usable {bound}{peer_seconds / seconds:.0f} times as soon")


if __name__ == "__main__":
    main()
