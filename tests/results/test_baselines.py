"""Tests what CI makes of a run: baselines, `diff` and JUnit."""

from xml.etree import ElementTree

import pytest

import conformance as api
from tests.support import conformance, write_cases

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


@pytest.mark.slow
def test_junit(run, tmp_path):
    (tmp_path / "known.txt").write_text("fail add[relu6]")
    options = "--device", FAULTY, "--mode", "sync", "--baseline", "known.txt", "--junit", "x/j.xml"
    assert conformance("run", "t.yaml", "--out", "out", *options, cwd=tmp_path).code == 1
    (suite,) = ElementTree.parse(tmp_path / "x/j.xml").getroot()
    assert [suite.get(key) for key in ("name", "tests", "failures")] == [FAULTY, "4", "2"]
    assert {test.get("name"): [each.tag for each in test] for test in suite} == {
        "t/add": [],
        "t/add[relu]": ["failure"],
        "t/add[relu6]": ["skipped"],
        't/odd #1 * <"&\\x1b': ["failure"],
    }
    (tmp_path / "out/results.jsonl").write_text("")
    conformance("report", "out", "--junit", "cut.xml", cwd=tmp_path)
    assert "4 cases to go" in ElementTree.parse(tmp_path / "cut.xml").find(".//error").get(
        "message"
    )
