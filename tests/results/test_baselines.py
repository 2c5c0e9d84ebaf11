"""Tests what CI makes of a run: baselines and JUnit."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import conformance as api
from tests.support import ROOT, command, conformance, results_in, write_cases

FAULTY = "simulated:activation_dropped+memory_offset_ignored"
CASES = """
    - name: add
      op: ADD
      inputs: {a: {data: [1, 9, 3]}, b: {data: [-5]}}
      variations: [relu, relu6]
    - {name: "odd #1 * <\\"&\\e", op: ADD, inputs: {a: {data: [1, 9]}, b: {data: [-5]}},
       params: {activation: relu}}
"""


@pytest.fixture
def run(tmp_path):
    cases = api.load_cases(write_cases(tmp_path / "t.yaml", CASES))

    def with_baseline(text=None, device=FAULTY, modes=("sync",), encoding="utf-8"):
        path = tmp_path / "baseline.txt"
        if text is not None:
            path.write_bytes(text.encode(encoding))
        out = tmp_path / f"run{len(list(tmp_path.iterdir()))}"
        return api.run(cases, device=device, modes=modes, baseline=text and path, out=out)

    return with_baseline


def unexpected(run):
    return {result.id[2:9] for result in run.failures() if not result.known}


@pytest.mark.slow
def test_a_written_baseline_excuses_exactly_its_run(run):
    first = run(modes=["all"])
    text = conformance("baseline", first.folder).stdout
    assert "\nmismatch t/add[relu]\n" in text
    assert "\nmismatch@offsets t/add\n" in text
    again = run(text, modes=["all"])
    assert (first.exit_code, again.exit_code) == (1, 0)
    assert [r.id for r in again.results() if r.known and not r.verdict.fails] == []
    assert "28 known failures" in conformance("report", again.folder).text
    assert run(text, device="simulated:activation_dropped").exit_code == 1


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("fail *", set()),
        ("mismatch add[relu]  # Bug 12.\nmismatch t/odd*", {"add[rel"}),
        ("mismatch add[*\n", {"odd #1 "}),
        ("\ufeff\r\n  MISMATCH   T/Add[*]\r\n\r\n", {"odd #1 "}),
        ("crash *", {"add[rel", "odd #1 "}),
        ("mismatch dd[relu*", {"add[rel", "odd #1 "}),
        ("mismatch@burst *", {"add[rel", "odd #1 "}),
        ('fail "*"', {"add[rel", "odd #1 "}),
        ("[gpu]\nfail *\n[Simulated*]  # All of them.\nfail odd*", {"add[rel"}),
    ],
)
def test_patterns(run, text, left):
    finished = run(text)
    assert (unexpected(finished), finished.exit_code) == (left, int(bool(left)))


def test_a_skipped_case_is_not_run_and_a_mended_one_is_reported(run):
    finished = run("skip odd*  # It reboots the phone.\nfail add[relu]", device="simulated")
    (skipped,) = (each for each in finished.results() if each.verdict != "pass")
    assert (skipped.verdict, "It reboots the phone" in skipped.message) == ("skipped", True)
    assert finished.exit_code == 0
    assert "t/add[relu] now passes" in conformance("report", finished.folder).text


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("fail *\nt/add\nflaky x", "utf-8", r"(?s)txt:2: write \[TARGET\].*txt:3: .* not flaky"),
        ("fail@brust *", "utf-8", "a mode is sync, .* not brust"),
        ("fail *", "utf-16", "save it as UTF-8"),
    ],
)
def test_a_mistake_in_a_baseline_is_named(run, text, encoding, message):
    with pytest.raises(api.ConformanceError, match=message):
        run(text, encoding=encoding)


def test_the_command_overwrites_no_baseline(run, tmp_path):
    (tmp_path / "mine.txt").write_text("# Mine.")
    assert conformance("baseline", run().folder, "--out", tmp_path / "mine.txt").code == 2
    assert (tmp_path / "mine.txt").read_text() == "# Mine."


def update(text, run, path, *options):
    path.write_bytes(text.encode())
    printed = command("baseline", run.folder, "--update", path, *options).text
    return path.read_bytes().decode(), printed


def test_an_update_drops_what_is_fixed_adds_what_is_new_and_keeps_the_rest(run, tmp_path):
    before = f"""\
# Ours.
fail t/add  # Bug 7.
crash t/ad*
unstable t/add
mismatch elsewhere/x
mismatch@burst t/add

[{FAULTY}]

# ADD is wrong in every case: 1 of 1
mismatch "t/add"

# Reported.
  MISMATCH  add[relu]   # Bug 8.
crash t/add[relu6]

# The other phone.
[gpu]
mismatch t/add
"""
    night, path = run(), tmp_path / "baseline.txt"
    after, printed = update(before, night, path)
    title = next(line for line in after.splitlines() if ": 3 of " in line)
    added = f'\n{title}\nmismatch "t/odd #1 * <\\"&\\u001b"\nmismatch t/add[relu6]\n'
    assert after == (
        before.replace("fail t/add  # Bug 7.", "# Bug 7. (no longer seen)")
        .replace('\n# ADD is wrong in every case: 1 of 1\nmismatch "t/add"\n', "")
        .replace("crash t/add[relu6]\n", added)
    )
    assert "dropped 3 lines, and added 2" in printed
    assert "didn't need it: crash t/ad* (line 3)" in printed
    assert run(after).exit_code == 0
    assert update(after, night, path)[0] == after
    saved_on_windows = update("\ufeff" + before.replace("\n", "\r\n"), night, path)[0]
    assert saved_on_windows == "\ufeff" + after.replace("\n", "\r\n")


def test_a_baseline_with_a_mistake_is_not_updated(run, tmp_path):
    with pytest.raises(api.ConformanceError, match="txt:2: a line starts with"):
        update("fail t/add\nflaky x", run(), tmp_path / "mine.txt")
    assert (tmp_path / "mine.txt").read_text() == "fail t/add\nflaky x"


@pytest.mark.slow
def test_a_baseline_can_demand_acceleration(tmp_path):
    entries = """
    - {name: float, op: ADD, inputs: {a: {data: [1.5]}, b: {data: [2]}}}
    - {name: int, op: ADD, inputs: {a: {type: int32, data: [1]}, b: {type: int32, data: [2]}}}
    """
    cases, path = api.load_cases(write_cases(tmp_path / "t.yaml", entries)), tmp_path / "b.txt"

    def night(name):
        return api.run(cases, device="litert:xnnpack", baseline=path, out=tmp_path / name)

    path.write_text("accelerated t/*\n")
    red = night("red")
    done = command("report", red.folder, "--junit", tmp_path / "j.xml")
    assert (red.exit_code, "One is t/int, against `accelerated t/*`" in done.text) == (1, True)
    assert ElementTree.parse(tmp_path / "j.xml").find(".//*[failure]").get("name") == "t/int"
    assert "\nunsupported t/int\n" in update(path.read_text(), red, path)[0]
    assert night("green").exit_code == 0
    rules = command("baseline", red.folder, "--accelerated").text.splitlines()
    assert [line for line in rules if line.startswith("accel")] == ["accelerated t/float"]


def test_a_small_case_with_no_labels_is_tried_in_every_mode(run):
    finished = run(device="simulated:memory_offset_ignored", modes=())
    assert ("t/add", "offsets") in {(each.id, each.mode) for each in finished.failures()}


FLOOR = ROOT / "suites/unary/floor.yaml"
BURST_LAGS = "--device=simulated:burst_lags", "--jobs=1", "--no-explain"


@pytest.mark.slow
def test_the_sample_depends_on_each_case_alone(tmp_path):
    def sampled(name, *options):
        code = command("run", *options, *BURST_LAGS, "--out", tmp_path / name).code
        return code, {r["id"] for r in results_in(tmp_path / name) if r["mode"] == "burst"}

    code, whole = sampled("whole", FLOOR)
    assert (code, "floor/worked" in whole, len(whole) < 9) == (1, True, True)
    command("baseline", tmp_path / "whole", "--out", known := tmp_path / "known.txt")
    part = sampled("part", FLOOR, "-k", "not worked", "--baseline", known)
    assert part == (0, whole - {"floor/worked"})
    by_id = sampled("by_id", "unary/floor", "--baseline", known)
    assert by_id == (0, {f"unary/{each}" for each in whole})


@pytest.mark.slow
def test_a_baseline_of_the_first_release_excuses_todays_sample_too(tmp_path):
    """0.1.0 wrote this baseline for floor.yaml without `worked`, which today is in the sample."""
    known = shutil.copy(ROOT / "tests/results/stored/format_1/known.txt", tmp_path)

    def night(name, *options):
        return command("run", FLOOR, *options, "--baseline", known, "--out", tmp_path / name).code

    assert night("same", *BURST_LAGS) == 0
    assert night("named", *BURST_LAGS, "-k", "worked", "--mode=burst") == 1
    command("baseline", tmp_path / "same", "--update", known)
    text = Path(known).read_text()
    assert "mismatch@burst floor/worked\n" in text
    Path(known).write_text(text.replace("mismatch@burst floor/worked\n", ""))
    assert night("updated", *BURST_LAGS, "-k", "worked") == 1


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("fail cases/sub/t/*", 0),
        ("fail sub/*", 0),
        ("fail sub/t/add[relu]\nfail cases/sub/t/add[relu6]\nfail odd*", 0),
        ("fail other/t/*", 1),
        ("fail *cases*", 1),
        ("fail cases/*", 1),
    ],
)
def test_a_line_has_the_id_of_a_folder_although_the_file_is_given(tmp_path, text, code):
    cases = api.load_cases(write_cases(tmp_path / "cases/sub/t.yaml", CASES))
    (path := tmp_path / "known.txt").write_text(text)
    assert api.run(cases, device=FAULTY, baseline=path, out=tmp_path / "out").exit_code == code


@pytest.mark.slow
def test_junit(run, tmp_path):
    (tmp_path / "known.txt").write_text("fail add[relu6]")
    options = "--device", FAULTY, "--mode", "sync", "--baseline", "known.txt", "--junit", "x/j.xml"
    write_cases(tmp_path / "cases/a.b/t.yaml", CASES)
    write_cases(tmp_path / "cases/u.yaml", "- {name: neg, op: NEG, inputs: {x: {data: [1]}}}")
    done = conformance("run", "cases", "--out=out", "--label=v<1>", *options, cwd=tmp_path)
    assert done.code == 1
    (suite,) = ElementTree.parse(tmp_path / "x/j.xml").getroot()
    assert [suite.get(key) for key in ("name", "tests", "failures")] == [FAULTY, "5", "2"]
    assert suite.find("properties/property[@name='label']").get("value") == "v<1>"
    tests = suite.findall("testcase")
    assert {(t.get("classname"), t.get("name")): [each.tag for each in t] for t in tests} == {
        ("a_b.t", "a.b/t/add"): [],
        ("a_b.t", "a.b/t/add[relu]"): ["failure"],
        ("a_b.t", "a.b/t/add[relu6]"): ["skipped"],
        ("a_b.t", 'a.b/t/odd #1 * <"&\\x1b'): ["failure"],
        ("u", "u/neg"): [],
    }
    (tmp_path / "out/results.jsonl").write_text("")
    conformance("report", "out", "--junit", "cut.xml", cwd=tmp_path)
    assert "5 cases to go" in ElementTree.parse(tmp_path / "cut.xml").find(".//error").get(
        "message"
    )
