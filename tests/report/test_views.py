"""Tests the overview, the matrix, the results and a comparison, in a real browser."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import conformance as api
from conformance.diff import diff_runs
from conformance.report.html import write_comparison, write_report
from tests.report.runs import (
    CASES,
    FAULTS,
    MARKUP,
    PHONE,
    case,
    edited,
    fact,
    rebuilt,
    region,
    run_of,
)

STORED = Path(__file__).parent.parent / "results/stored/format_1"
VIEWS = ["", "view=matrix", "view=results", "view=finding&finding=2", case("tail")]


def passing(_result):
    return {"verdict": "pass", "cts_verdict": "pass"}


def test_the_first_screen(visit, faulty, tmp_path):
    page = visit(Path(shutil.copy(faulty.report, tmp_path / "sent.html")))
    expect(page.locator(".notice")).to_contain_text("is a simulated driver")
    expect(page.locator(".standing")).to_have_text("✕Does not conform")
    expect(fact(page, "Valid models")).to_have_text("5 failed · 120 right")
    expect(fact(page, "Invalid models")).to_have_text("1 accepted")
    expect(fact(page, "Declined")).to_have_text("none")
    found = json.loads((faulty.folder / "findings.json").read_bytes())
    for name, invalid in (("Findings", False), ("Invalid models", True)):
        conditions = [each["condition"] for each in found if each["expect_error"] == invalid]
        expect(region(page, name).locator(".finding")).to_have_count(len(conditions))
        expect(region(page, name).locator(".finding")).to_contain_text(conditions)
    expect(page.locator(".finding").first).to_be_in_viewport()
    expect(page.locator(".finding .badge").first).to_have_text("✕ crash")  # It isn't the largest.


def test_a_phone_that_declines_and_that_cts_misjudges(visit, faulty, tmp_path):
    def result(each):
        if "n=1" in each["id"]:
            return {"verdict": "unsupported", "cts_verdict": "unsupported", "executed": False}
        return {
            "t/clamped": {"cts_verdict": "pass"},
            "t/many[n=2]": {"cts_verdict": "mismatch"},
        }.get(each["id"], {})

    run = edited(faulty, tmp_path / "run", target=PHONE, options={"label": MARKUP}, result=result)
    page = visit(run.report)
    expect(page.locator(".identity")).to_contain_text(f"{MARKUP} · Android 14 · driver 4.2")
    expect(page.locator(".notice, img")).to_have_count(0)
    expect(fact(page, "Declined")).to_have_text("31 of 125 (25%)")
    expect(fact(page, "By CTS's rules")).to_have_text(
        "6 would fail · 1 failure missed · 1 false alarm"
    )
    page.get_by_role("link", name="1 failure missed").click()
    expect(page.locator(".result .id")).to_have_text(["t/clamped"])
    page = visit(run.report, "view=matrix&q=sub")
    expect(page.locator(".cell")).to_have_attribute("title", "89 passed, 31 declined")


@pytest.mark.parametrize(
    ("result", "headline"),
    [
        (passing, "✓Conforms"),
        (lambda each: {"known": "fail *"}, "!Only known failures"),
        (lambda each: {"verdict": "unsupported", "executed": False}, "!Nothing was executed"),
        (lambda each: {"verdict": "inconclusive"}, "!Inconclusive"),
        (
            lambda each: (
                passing(each) | ({"verdict": "not_run"} if each["log"] or each["evidence"] else {})
            ),
            "!No verdict: the run is incomplete",
        ),
        (lambda each: {} if each["expect_error"] else passing(each), "✕Does not conform"),
    ],
)
def test_only_right_answers_in_a_whole_run_conform(visit, faulty, tmp_path, result, headline):
    page = visit(edited(faulty, tmp_path / "run", target=PHONE, result=result).report)
    expect(page.locator(".standing")).to_have_text(headline)


def test_one_models_check_claims_no_more_than_it_shows(visit, faulty, tmp_path):
    options = {"command": "check", "preference": "low_power"}
    page = visit(edited(faulty, tmp_path / "run", options=options, result=passing).report)
    expect(page.locator(".verdict")).to_contain_text("right answers on this one model")
    page = visit(edited(faulty, tmp_path / "failed", options=options).report, case("clamped"))
    expect(page.locator(".replay")).to_contain_text("--preference low_power")


def test_a_target_that_drops_out_takes_nothing_from_another(visit, faulty, tmp_path):
    run = edited(faulty, tmp_path / "run", target=PHONE, result=passing)
    (first,) = run.header.targets
    header = replace(run.header, targets=(first, replace(first, name="gone", device="gone")))
    write_report(api.Run(run.folder, header))
    headlines = ["✓Conforms", "!No verdict: the run is incomplete"]
    expect(visit(run.report).locator(".standing")).to_have_text(headlines)


@pytest.mark.parametrize(
    ("kind", "notice", "label"),
    [
        ("android_cpu", "this phone has no NNAPI accelerator", "Android's CPU, not an accelerator"),
        ("unpinned", "nothing can be pinned", "the CPU may have answered"),
    ],
)
def test_androids_cpu_is_labelled(visit, faulty, tmp_path, kind, notice, label):
    page = visit(edited(faulty, tmp_path / "run", target=PHONE | {"kind": kind}).report)
    expect(page.locator(".notice")).to_contain_text(notice)
    expect(page.locator(".target h2")).to_contain_text(label)


def test_what_a_driver_never_ran_is_named(visit, faulty, tmp_path):
    changes = {
        "t/many[n=1]": {"verdict": "unsupported", "ops": ["SUB", "WHILE"]},
        "t/many[n=2]": {"verdict": "skipped", "mode": "cached"},
        "t/many[n=3]": {"mode": "burst", "type": "FLOAT32"},
    }
    run = edited(faulty, tmp_path / "run", target=PHONE, result=lambda r: changes.get(r["id"], {}))
    page = visit(run.report)
    expect(fact(page, "Modes")).to_have_text(
        "122 cases in sync · 1 case in burst · nothing ran in cached"
    )
    expect(page.locator("main")).to_contain_text("Test that with --accelerator nnapi-reference")
    page.get_by_role("link", name="1 with IF or WHILE").click()
    expect(page.locator(".result .id")).to_have_text(["t/many[n=1]"])
    page = visit(run.report, "view=matrix&q=sub")
    expect(page.locator("thead th")).to_have_text(["Operation", "float32"])


def test_a_baseline_sets_known_findings_apart(visit, tmp_path):
    (tmp_path / "known.txt").write_text("fail t/overflow\nfail t/many[n=7]\n", encoding="utf-8")
    page = visit(run_of(tmp_path, CASES, FAULTS, baseline=tmp_path / "known.txt").report)
    expect(fact(page, "Baseline")).to_have_text("1 known failure · 1 now passes")
    expect(region(page, "Known findings").locator(".finding")).to_contain_text(["SOFTMAX"])
    expect(region(page, "Findings")).not_to_contain_text("SOFTMAX")


def test_lost_acceleration_leads_to_its_cases(visit, faulty, tmp_path):
    lost = {"t/lone": {"verdict": "unsupported", "executed": False, "demanded": "accelerated t/*"}}
    run = edited(faulty, tmp_path / "run", result=lambda r: passing(r) | lost.get(r["id"], {}))
    page = visit(run.report)
    expect(page.locator(".standing")).to_have_text("✕Cases are no longer accelerated")
    page.get_by_role("link", name="1 no longer accelerated").click()
    page.locator(".result", has_text="no longer accelerated").click()
    expect(fact(page, "Baseline")).to_have_text("accelerated t/*")
    expect(fact(page, "What next")).to_contain_text("it fails the run")


def test_markup_in_any_stored_string_stays_text(visit, faulty, tmp_path):
    names = ("name", "device", "accelerator", "accelerator_version", "android_version", "abi")
    target = PHONE | dict.fromkeys((*names, "fingerprint"), MARKUP)
    texts = dict.fromkeys(("mode", "type", "message", "description", "log", "known"), MARKUP)
    options = {"label": MARKUP, "nnapi_library": MARKUP, "selection": {"keywords": MARKUP}}
    run = edited(faulty, tmp_path / "run", target=target, options=options, result=lambda _: texts)
    for fragment in VIEWS:
        page = visit(run.report, fragment)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)


def test_a_card_tells_results_from_cases(visit, every_kind):
    page = visit(every_kind.report)
    expect(page.locator(".numbers")).to_contain_text("28 results of 14 cases")
    expect(fact(page, "Modes")).to_have_text("13 cases in each of sync and burst")
    signs = {text.split()[-1]: text[0] for text in page.locator(".counts .badge").all_inner_texts()}
    assert [signs[each] for each in ("inconclusive", "skipped", "pass")] == ["?", "\u2013", "✓"]


def test_the_suites_count_cases_and_not_their_modes(visit, every_kind):
    page = visit(every_kind.report, "view=suites")
    expect(page.locator(".file > span")).to_have_text(["t", "✕ 12", "of 14"])
    page.locator(".file").click()
    expect(page.locator(".entry", has_text="padded").locator(".amount")).to_have_text(["✕ 2"])
    expect(page.locator(".entry", has_text="stale").locator(".amount")).to_have_text(["✕ 1"])


def test_a_host_only_run_is_a_catalogue(visit, tmp_path):
    page = visit(run_of(tmp_path, CASES, None).report)
    expect(page.locator(".verdict")).to_contain_text("passes on the referenceNo driver was tested")
    expect(page.locator(".findings")).to_have_count(0)
    page.locator(".file").first.click()
    expect(page.locator(".entry", has_text="many")).to_contain_text("120 cases")
    page.locator(".entry", has_text="clamped").click()
    expect(fact(page, "About")).to_have_text(MARKUP)
    expect(fact(page, "Meaning")).to_contain_text("No driver was tested")
    expect(region(page, "Parameters and tensors")).to_contain_text("[1.0, -40.0]")
    expect(page.locator(".replay")).to_contain_text("t.yaml t/clamped")


@pytest.mark.parametrize("length", [0, 5000])
def test_a_run_that_was_cut_off(visit, faulty, tmp_path, length):
    folder = shutil.copytree(faulty.folder, tmp_path / "run")
    (folder / "results.jsonl").write_bytes((folder / "results.jsonl").read_bytes()[:length])
    page = visit(rebuilt(folder).report)
    expect(page.locator(".notice").first).to_contain_text(re.compile("Incomplete.*the run stopped"))
    page.get_by_role("link", name="Matrix").click()
    expect(page.locator("#caveats .tag")).to_have_text(["simulated", "incomplete"])
    expect(page.locator(".cell" if length else ".empty").first).to_be_visible()


@pytest.mark.slow
def test_results_that_end_at_any_byte_give_a_report(faulty, tmp_path):
    shutil.copy(faulty.folder / "run.json", tmp_path)
    lines = (faulty.folder / "results.jsonl").read_bytes().splitlines(keepends=True)
    text = b"".join(lines[:2]).replace(b"t/", "é/".encode())
    for length in {*range(12), *range(len(lines[0]) - 3, len(lines[0]) + 12), len(text) - 2}:
        (tmp_path / "results.jsonl").write_bytes(text[:length])
        run = rebuilt(tmp_path)
        assert len(list(run.results())) == (length >= text.index(b"\n"))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("run.json", lambda text: text[:100], "run.json is damaged"),
        ("run.json", lambda text: text.replace(b't_version": ', b't_version": 9'), "from a newer"),
        ("run.json", lambda text: text.replace(b'rators": []', b'rators": 3'), "is damaged"),
        ("results.jsonl", lambda text: text.replace(b"\n", b"\n\0\xff", 1), "jsonl:2: this line"),
    ],
)
def test_a_damaged_run_keeps_its_old_report(faulty, tmp_path, name, change, message):
    folder = shutil.copytree(faulty.folder, tmp_path / "run")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(api.ConformanceError, match=message):
        rebuilt(folder)
    assert (folder / "index.html").read_bytes() == faulty.report.read_bytes()


def test_a_run_that_a_windows_editor_saved(faulty, tmp_path):
    for name in ("run.json", "results.jsonl"):
        text = (faulty.folder / name).read_text("utf-8")
        (tmp_path / name).write_text(text + "\n", "utf-8-sig", newline="\r\n")
    assert list(rebuilt(tmp_path).results()) == list(faulty.results())


def test_a_page_that_was_cut_off(visit, tab, faulty, tmp_path):
    whole = faulty.report.read_bytes()
    (tmp_path / "half.html").write_bytes(whole[: whole.index(b'id="data-summary"')])
    expect(visit(tmp_path / "half.html").locator(".notice")).to_contain_text("the file is cut off")
    (tmp_path / "half.html").write_bytes(whole[: whole.index(b"function overviewView")])
    tab.reload()
    expect(tab.get_by_text("the whole of its file")).to_be_visible()


def test_a_run_of_the_first_format(visit, tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    page = visit(rebuilt(folder).report, "view=case&id=sample/clamped")
    expect(page.locator("tr.wrong")).to_contain_text("-30.0")
    expect(region(page, "Graph")).to_contain_text("activation: relu")


@pytest.mark.parametrize("command", ["run", "fuzz", "check"])
def test_a_released_folder_shows_its_stored_findings(visit, tmp_path, command):
    report = rebuilt(shutil.copytree(STORED / command, tmp_path / "run")).report
    found = json.loads(report.with_name("findings.json").read_bytes())
    titles = visit(report).locator(".finding .title").all_inner_texts()
    assert titles == [each["title"].rpartition(": ")[0] for each in found] != []
    for reduced in (STORED / command).glob("reduced/*.yaml"):
        page = visit(report, "view=finding&finding=1")
        expect(region(page, "Reduced case")).to_contain_text(reduced.read_text("utf-8"))


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("activation: relu failed", ["clamped", MARKUP]),
        ("filter=height", ["tail"]),
        ("keep_dims", ["lone"]),
        ("declined", ["many[n=7]"]),
        ("onerror", ["clamped", MARKUP]),
    ],
)
def test_search_finds_parameters_descriptions_and_legends(visit, comparison, words, names):
    page = visit(comparison, f"view=results&target=3:{FAULTS.replace('+', '%2B')}")
    page.get_by_label("Search").fill(words)
    expect(page.locator(".result .id")).to_have_text([f"t/{name}" for name in names])


def test_the_matrix(visit, faulty):
    page = visit(faulty.report, "view=matrix")
    headings = ["Operation", "float32", "quant8_asymm", "invalid model"]
    expect(page.locator("thead th")).to_have_text(headings)
    expect(page.locator("tr:has(th:text-is('ADD')) td")).to_have_text(["✕ 2", "", "✕ 1"])
    expect(page.locator("tr:has(th:text-is('SUB')) td")).to_have_text(["✓ 120", "", ""])
    page.get_by_label("Only rows with failures").check()
    expect(page.locator("tbody th")).to_have_text(["ADD", "MAX_POOL_2D", "REDUCE_MAX", "SOFTMAX"])
    page.locator(".cell").first.click()
    expect(page.get_by_role("status")).to_have_text("2 of 126 results")
    page.get_by_role("link", name="Matrix row: ADD").click()
    expect(page.get_by_role("status")).to_have_text("124 of 126 results")


def test_the_matrix_keeps_the_readers_place(visit, faulty, tmp_path):
    run = edited(faulty, tmp_path / "run", result=lambda each: {"ops": [f"OP_{each['id'][-4:]}"]})
    page = visit(run.report, "view=matrix")
    page.locator(".cell").nth(90).focus()
    for _ in range(30):
        page.keyboard.press("k")
    cell, frame = page.locator(".cell").nth(60), page.locator(".matrix .scroll")
    head = page.locator("thead th").first.bounding_box()
    assert cell.bounding_box()["y"] >= head["y"] + head["height"]
    scrolled = frame.evaluate("frame => frame.scrollTop")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Results")
    page.go_back()
    expect(cell).to_be_focused()
    assert frame.evaluate("frame => frame.scrollTop") == scrolled > 0


@pytest.fixture(scope="module")
def compared(faulty, tmp_path_factory):
    """In the oldest run, the pool was right and one SUB was wrong. The newest declines that SUB."""
    folder = tmp_path_factory.mktemp("comparison")
    olds = {"t/tail": {"verdict": "pass"}, "t/many[n=7]": {"verdict": "mismatch"}}
    olds["t/many[n=8]"] = {"id": "t/dropped"}
    news = {"t/many[n=7]": {"verdict": "unsupported", "executed": False}}
    old = edited(faulty, folder / "old", result=lambda each: olds.get(each["id"], {}))
    return old, faulty, edited(faulty, folder / "new", result=lambda each: news.get(each["id"], {}))


@pytest.fixture(scope="module")
def comparison(compared):
    path = compared[0].folder.with_name("index.html")
    write_comparison(compared, path)
    return path


def test_a_comparison_says_what_diff_says(visit, compared, comparison):
    diffs = [diff_runs(*compared[1:]), diff_runs(*compared[:2])]
    page = visit(comparison)
    expect(page.locator(".outcome")).to_have_text([each.headline for each in diffs])
    expect(fact(page, "Since run 2")).to_have_text("1 case no longer accelerated")
    page.get_by_role("link", name="Changes").click()
    titles = [group.title for each in diffs for group in each.groups]
    expect(page.locator(".change .title")).to_have_text(titles)
    page.locator(".change", has_text="t/dropped").click()
    expect(page.locator(".result")).to_contain_text(["not in run 2"])
    page.get_by_role("link", name="Results", exact=True).click()
    page.get_by_label("Change", exact=True).select_option("regression")
    tags = ["regression: new fault, was pass", "regression: lost support, was pass"]
    expect(page.locator(".result")).to_contain_text(tags)
    expect(page.locator("#tabs [aria-current]")).to_have_text("Results")
    page.locator(".result").first.click()
    elsewhere = region(page, "This case elsewhere").locator(".result")
    expect(elsewhere).to_contain_text(["Run 3", "Run 1"])


def test_runs_that_share_nothing_show_no_lack_of_regressions(visit, faulty, tmp_path):
    other = edited(faulty, tmp_path / "run", result=lambda each: {"id": f"{each['id']}2b"})
    write_comparison([faulty, other], tmp_path / "index.html")
    page = visit(tmp_path / "index.html")
    expect(page.locator(".comparison")).to_contain_text("Nothing was compared.The runs share no")
    expect(fact(page, "Since run 1")).to_have_count(0)


def test_runs_side_by_side_only_where_they_differ(visit, comparison):
    page = visit(comparison, "view=matrix")
    expect(page.locator("tbody tr")).to_have_count(6)
    page.get_by_label("Only where they differ").check()
    cells = ["✓ 1", "✕ 11 regression", "✕ 1", "✕ 1", "✓ 11 fix", "○ 11 regression"]
    expect(page.locator(".cell")).to_have_text(cells)
    page.get_by_role("checkbox", name="Run 1").uncheck()
    page.reload()
    expect(page.locator(".cell")).to_have_text(cells[4:])
    page.get_by_role("link", name="Run 2").first.click()  # It ends the choice of columns.
    expect(page.locator(".cell")).to_have_text([cells[1], cells[4]])


@pytest.mark.parametrize("fragment", [*VIEWS, "view=changes", "view=suites&file=t"])
def test_each_view_fits_a_narrow_dark_window(visit, comparison, fragment):
    page = visit(comparison, fragment, width=360, theme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("html")).to_have_css("background-color", "rgb(13, 17, 23)")


def test_the_theme_outlasts_a_reload(visit, faulty):
    page = visit(faulty.report, theme="dark")
    page.get_by_label("Switch between light and dark").press("Enter")
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", "rgb(245, 247, 250)")
    page.evaluate("localStorage.clear()")


def test_a_report_that_cant_be_written_gives_a_message(faulty, tmp_path):
    (tmp_path / "index.html").mkdir()
    with pytest.raises(api.ConformanceError, match=r"can't write .*index.html"):
        write_comparison([faulty], tmp_path / "index.html")
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
