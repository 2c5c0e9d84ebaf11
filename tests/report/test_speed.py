"""Tests the page of latencies, and the slowdowns of a comparison, in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from conformance.diff import diff_runs
from conformance.judge import Verdict
from conformance.report.html import write_comparison
from conformance.results import Result, RunWriter
from conformance.runner import RunOptions
from conformance.runner.recorder import new_header
from conformance.targets.protocol import Identity, Kind, Times
from tests.report.runs import fact, rebuilt, region

NPU = Identity("phone/npu", Kind.ACCELERATOR, "phone", accelerator="npu", model="Pixel")
CPU = replace(NPU, name="phone/cpu", kind=Kind.ANDROID_CPU, accelerator="nnapi-reference")
MILLISECONDS = {"ADD": (0.5, 0.02), "CONV_2D": (2, 30), "MUL": (1, 1.05), "PAD": (4, None)}
"""These are made up, for each operation on the NPU and the CPU. Case n takes n times as long."""


def timed_run(folder, milliseconds):
    header = new_header([NPU, CPU], RunOptions(devices=["phone"], time=10))
    with RunWriter(folder, header) as writer:
        for op, times in milliseconds.items():
            for target, time in zip((NPU, CPU), times, strict=True):
                for n in range(1, 6) if time else ():
                    passed = f"t/{op}_{n}", target.name, "sync", Verdict.PASS, Verdict.PASS, (op,)
                    taken = Times(median=n * time, spread=0.001)
                    writer.add(Result(*passed, executed=True, times=taken), None)
    return rebuilt(folder)


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    return timed_run(tmp_path_factory.mktemp("timed") / "run", MILLISECONDS)


def test_each_operation_stands_beside_the_cpu(visit, timed):
    page = visit(timed.report)
    page.get_by_role("link", name="slower than the CPU in 1 of 3 operations").click()
    rows = region(page, NPU.name).locator("tbody tr")
    expect(rows).to_have_count(4)
    assert [row.locator("td").all_inner_texts() for row in rows.all()] == [
        ["PAD", "5", "", "12 ms", "", ""],
        ["CONV_2D", "5", "", "6 ms", "90 ms", "15\u00d7 faster"],
        ["MUL", "5", "", "3 ms", "3.15 ms", "about the same"],
        ["ADD", "5", "", "1.5 ms", "0.06 ms", "25\u00d7 slower"],
    ]
    places = [dot.evaluate("dot => dot.style.left") for dot in rows.last.locator(".dot").all()]
    assert places == ["19.4538%", "54.4023%"]  # The axis has four decades, from 0.01 ms.
    rows.locator("a", has_text="CONV_2D").click()
    expect(page.locator(".result")).to_contain_text(["10 ms", "8 ms", "6 ms", "4 ms", "2 ms"])
    page.locator(".result").first.click()
    expect(fact(page, "Times")).to_contain_text("Median 10 ms")
    page.keyboard.press("n")
    expect(page.locator("h1")).to_have_text("t/CONV_2D_4")


def test_it_fits_a_narrow_window_and_needs_a_timed_run(visit, timed, faulty):
    page = visit(timed.report, "view=speed", width=360)
    assert page.locator(".scroll").first.evaluate("each => each.scrollWidth == each.clientWidth")
    expect(visit(faulty.report, "view=speed").locator("h1")).to_have_text("No such timed run")
    expect(page.locator("#tabs")).not_to_contain_text("Speed")


def test_a_comparison_has_diffs_slowdowns(visit, timed, tmp_path):
    slower = timed_run(tmp_path / "run", MILLISECONDS | {"MUL": (3, 1.05)})
    (slowdown,) = diff_runs(timed, slower).slowdowns
    write_comparison([timed, slower], tmp_path / "index.html")
    page = visit(tmp_path / "index.html")
    fact(page, "Since run 1").get_by_role("link", name="1 slowdown").click()
    expect(page.locator(".change .title")).to_have_text([str(slowdown)])
    page.locator(".change").click()
    expect(fact(page, "Times")).to_contain_text(f"Median {slowdown.new_ms:g} ms")
    before = region(page, "This case elsewhere").locator(".result", has_text=f"Run 1: {NPU.name}")
    expect(before).to_contain_text(f"{slowdown.old_ms:g} ms")
