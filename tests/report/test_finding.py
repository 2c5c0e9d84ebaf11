"""Tests a finding's page, and the files that it saves, in a real browser."""

import shlex
import shutil
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from conformance.report.page import blocks
from tests.report.runs import (
    PHONE,
    case,
    edited,
    fact,
    outcomes,
    rebuilt,
    region,
    replay,
    run_of,
    saved_files,
)

FIRST = "view=finding&finding=1"


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    text = "- {name: a, op: TOPK_V2, inputs: {x: {shape: [3, 90]}}, params: {k: 50}}"
    folder = tmp_path_factory.mktemp("explained")
    return run_of(folder, text, "simulated:topk_unsorted", explain=True)


def replayed(folder):
    """Runs the command of a saved folder's README there, and returns its one result."""
    lines = (folder / "README.txt").read_text("utf-8").splitlines()
    (command,) = (line for line in lines if line.startswith("  conformance run"))
    with chdir(folder):
        assert replay(shlex.split(command)[1:], "again") == 1
    (outcome,) = outcomes(folder / "again")
    return outcome


def test_it_leads_with_the_reduced_case_beside_its_twin(visit, explained):
    page = visit(explained.report, FIRST)
    expect(page.get_by_role("heading", level=1)).to_have_text("TOPK_V2 is wrong when k > 16")
    expect(page.locator("main h2").first).to_have_text("Reduced case")
    for side, value in ((".side.bad", "17"), (".side.good", "16")):
        expect(page.locator(f"{side} pre")).to_contain_text(f"{{k: {value}}}")
        expect(page.locator(f"{side} pre")).to_be_in_viewport()
        assert value in page.locator(f"{side} mark").all_inner_texts()
    rows = region(page, "Experiments").locator("tbody tr")
    expect(rows.filter(has_text="k: 16 in place of 17")).to_contain_text("✓ passes")
    expect(rows.filter(has_text="float16")).to_contain_text("✕ still fails")
    expect(rows.first).to_have_text("The same case again✕ 4 of 4 failed")


def test_one_button_saves_the_case_its_twin_and_its_program(visit, explained, tmp_path):
    folder = saved_files(visit(explained.report, FIRST), tmp_path)
    stored = [*explained.folder.glob("reduced/*"), *explained.folder.glob("twins/*")]
    assert {path.suffix for path in stored} >= {".yaml", ".c"}
    for path in stored:
        assert (folder / path.parent.name / path.name).read_bytes() == path.read_bytes()
    assert replayed(folder)[3] == "mismatch"


def test_a_case_that_was_not_reduced_is_saved_with_its_tensors(visit, every_kind, tmp_path):
    page = visit(every_kind.report, case("racing"))
    fact(page, "Finding").get_by_role("link").click()
    smallest = region(page, "Smallest case").locator(".result .id").inner_text()
    folder = saved_files(page, tmp_path)
    assert {".npy", ".c"} <= {path.suffix for path in folder.iterdir()}
    outcome = replayed(folder)
    assert (outcome[0], outcome in outcomes(every_kind.folder)) == (smallest, True)


def test_the_saved_files_name_the_phone_and_follow_no_link(visit, faulty, tmp_path):
    run = edited(faulty, tmp_path / "run", target=PHONE)
    (tmp_path / "private.txt").write_text("private")
    for folder in run.folder.glob("failures/*"):
        (folder / "notes.txt").symlink_to(tmp_path / "private.txt")
    folder = saved_files(visit(rebuilt(run.folder).report, FIRST), tmp_path)
    assert not (folder / "notes.txt").exists()
    assert "Android 14\nDriver: npu 4.2" in (folder / "README.txt").read_text("utf-8")


def test_files_that_do_not_fit_are_named(visit, explained, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "PAGE_BYTES", 0)
    monkeypatch.setattr(blocks, "LEAST_ROOM", 9000)
    page = visit(rebuilt(shutil.copytree(explained.folder, tmp_path / "run")).report, FIRST)
    expect(page.locator(".save")).to_contain_text("too large for this page. Send */topk_v2_wrong-")
    expect(page.locator(".side")).to_have_count(2)
