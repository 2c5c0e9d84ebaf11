"""Tests a case's page, and the command on it, in a real browser."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import conformance as api
from conformance.report.page import blocks
from conformance.results import RunWriter
from tests.phone.config import SERIAL
from tests.report.runs import (
    MARKUP,
    PHONE,
    arguments,
    case,
    edited,
    fact,
    outcomes,
    rebuilt,
    region,
    replay,
    run_of,
)
from tests.support import command, conformance, write_cases

CLAMPED = "{op: ADD, inputs: {a: {data: [1, -40]}, b: {data: [10]}}, params: {activation: relu}"
ONE_CASE = f"- {CLAMPED}, name: clamped}}"
BRANCHES = """
    - name: branches
      subgraphs:
        clamp:
          inputs: {v: {shape: [2]}}
          operations: [{op: ADD, inputs: [v, v], params: {activation: relu}, outputs: [w]}]
          outputs: {w: {shape: [2]}}
        negate:
          inputs: {v: {shape: [2]}}
          operations: [{op: NEG, inputs: [v], outputs: [w]}]
          outputs: {w: {shape: [2]}}
      inputs: {c: {type: bool, data: [true]}, x: {data: [1, -2]}}
      operations: [{op: IF, inputs: [c, clamp, negate, x], outputs: [y]}]
      outputs: {y: {shape: [2]}}
"""


def marked(page, rows, columns, count):
    label = f"Heat map of {rows} by {columns} cells, {count} marked"
    expect(page.locator("canvas")).to_have_attribute("aria-label", label)


def test_a_failure(visit, faulty, tmp_path):
    extras = {"log": f"E hal: {MARKUP}", "times": {"compile": 12.345, "on_hardware": 0.5}}
    extras["gtest_filters"] = {"CTS": "Tests.Sync/add", "VTS": "Test.Test/*npu_add"}
    run = edited(faulty, tmp_path / "run", result=lambda _: extras)
    page = visit(run.report, case("clamped"))
    cells = ["[1]", "0.0", "-30.0", "-30", "±1e-05", "✕ wrong"]
    expect(page.locator("tr.wrong td")).to_have_text(cells)
    expect(page.locator(".graph .name")).to_have_text(["a", "b", "output", "ADD"])
    expect(page.locator(".graph .edge")).to_have_count(3)
    expect(region(page, "Parameters and tensors")).to_contain_text("activation: relu")
    expect(region(page, "YAML").locator("pre").first).to_contain_text("{activation: relu}")
    expect(fact(page, "Times")).to_have_text("Compiling 12.3 ms · On the hardware 0.5 ms")
    expect(fact(page, "About")).to_have_text(MARKUP)
    filters = ["CTS: --gtest_filter=Tests.Sync/add", "VTS: --gtest_filter='Test.Test/*npu_add'"]
    expect(fact(page, "AOSP's tests").locator(".line")).to_have_text(filters)
    expect(region(page, "Driver's log").locator("pre")).to_have_text(extras["log"])
    page.keyboard.press("n")
    expect(page.locator(".graph .name").first).to_have_text("<b>a</b>")
    expect(page.locator("img, b")).to_have_count(0)


def test_the_heat_map_shows_the_slice_that_the_url_names(visit, faulty):
    page = visit(faulty.report, case("tail"))
    expect(page.locator(".graph")).to_contain_text("filter: height 1, width 2")
    marked(page, 3, 18, 6)  # Every row and column has an error, and only the channels tell.
    page.get_by_label("Across").select_option(label="width (4)")
    marked(page, 3, 4, 12)
    page.get_by_role("slider", name="channel").fill("15")
    marked(page, 3, 4, 0)
    page.get_by_role("slider", name="channel").press("ArrowRight")
    page.reload()
    marked(page, 3, 4, 12)
    expect(page.get_by_role("slider", name="channel")).to_have_value("16")
    expect(page.locator(".histogram figcaption")).to_contain_text(
        "192 in bounds (grey) and 24 wrong"
    )


def test_back_undoes_a_slice_and_arrows_move_over_the_cells(visit, faulty):
    page = visit(faulty.report, case("tail", slice="*,y,x,17"))
    page.get_by_role("slider", name="channel").fill("3")
    marked(page, 3, 4, 0)
    page.go_back()
    marked(page, 3, 4, 12)
    expect(page.locator(".index.across")).to_have_text(["0", "1", "2", "3"])
    expect(page.locator(".index.down")).to_have_text(["0", "1", "2"])
    page.locator("canvas").hover(position={"x": 3, "y": 3})
    for key in ["ArrowRight"] * 4 + ["ArrowDown"] * 2:
        page.locator("canvas").press(key)
    expect(page.locator(".readout")).to_contain_text("[0, 2, 3, 17] wrong")


def test_a_graph_shows_its_wrong_output_and_names_its_edges(visit, every_kind):
    page = visit(every_kind.report, case("chain", mode="sync"), width=600)
    expect(page.locator(".graph .marked text")).to_have_text(
        ["y", "float16 [1, 4, 4, 2]", "✕ wrong"]
    )
    frame, node = (page.locator(each).bounding_box() for each in (".scroll:has(.graph)", ".marked"))
    assert frame["x"] < node["x"] < node["x"] + node["width"] <= frame["x"] + frame["width"]
    labels = ["input", "input", "a: t1", "b: right", "input: t2", "a: t3", "b: t3", "input: t4"]
    expect(page.locator(".graph .operand")).to_have_text(labels)


def test_a_long_graph_keeps_what_leads_to_its_wrong_output(visit, tmp_path):
    steps = [f"{{op: NEG, inputs: [t{n}], outputs: [t{n + 1}]}}" for n in range(320)]
    wrong = "{op: ADD, inputs: [t0, t0], params: {activation: relu}, outputs: [y]}"
    operations = f"operations: [{', '.join([*steps[:310], wrong, *steps[310:]])}]"
    text = f"- {{name: long, inputs: {{t0: {{data: [-1]}}}}, {operations}, outputs: [t320, y]}}"
    page = visit(run_of(tmp_path, text, "simulated:activation_dropped").report, case("long"))
    expect(page.locator(".graph .operation .name")).to_have_text(["ADD"])
    expect(region(page, "Graph")).to_contain_text("Left out: 320 operations")


@pytest.mark.parametrize(
    ("name", "meaning", "advice"),
    [
        ("stale", "The answer is right", "Nothing needs doing"),
        ("wide", "so wide that a wrong answer", "use shorter sums"),
        ("square", "can't express the case", "Use a target that has"),
    ],
)
def test_a_case_that_did_not_fail(visit, every_kind, tmp_path, name, meaning, advice):
    page = visit(every_kind.report, case(name, mode="sync"))
    expect(fact(page, "Meaning")).to_contain_text(meaning)
    expect(fact(page, "What next")).to_contain_text(advice)
    expect(page.locator(".graph .operation")).to_have_count(1)
    expect(region(page, "Parameters and tensors")).to_contain_text("input: x")
    replay(arguments(page), tmp_path / "again")
    (again,) = outcomes(tmp_path / "again")
    assert again in outcomes(every_kind.folder)
    assert again[0] == f"t/{name}"


def test_a_random_case_that_passed_is_made_again(visit, tmp_path):
    options = "--device=simulated", "--op=ADD", "--seed=5", "--mode=sync"
    replay(["fuzz", *options, "--cases=4"], tmp_path / "out")
    third = outcomes(tmp_path / "out")[2]
    expect(visit(tmp_path / "out/index.html").locator("main")).to_contain_text("4 random cases")
    page = visit(tmp_path / "out/index.html", f"view=case&id={third[0]}")
    expect(page.locator(".graph").first).to_contain_text("ADD")
    replay(arguments(page, "fuzz"), tmp_path / "again")
    assert outcomes(tmp_path / "again")[-1] == third


def test_failures_with_no_finite_error(visit, faulty):
    page = visit(faulty.report, case("overflow"))
    expect(page.locator(".legend")).to_contain_text("NaN or infinite")
    for name, text in (("lone", "✕ crash"), ("invalid", "activation: 7")):
        page = visit(faulty.report, case(name))
        expect(page.locator("main")).to_contain_text(text)
        expect(page.locator(".graph")).to_be_visible()
        expect(page.locator("canvas, .notice")).to_have_count(0)


def test_subgraphs_are_drawn(visit, tmp_path):
    page = visit(
        run_of(tmp_path, BRANCHES, "simulated:activation_dropped").report, case("branches")
    )
    titles = ["Main graph", "Subgraph negate", "Subgraph clamp"]
    expect(region(page, "Graph").locator("h3")).to_have_text(titles)
    expect(page.locator(".graph .operation .name")).to_have_text(["IF", "NEG", "ADD"])


def test_one_wrong_element_survives_shrinking(visit, tmp_path):
    values = np.ones((600, 700), np.float32)
    values[599, 301] = -5
    np.save(tmp_path / "a.npy", values)
    text = ONE_CASE.replace("[1, -40]", "{file: a.npy}").replace("[10]", "[0]")
    page = visit(run_of(tmp_path, text, "simulated:activation_dropped").report, case("clamped"))
    marked(page, 300, 350, 1)
    expect(page.locator(".readout")).to_contain_text(
        re.compile(r"598.599, 300.301\] wrong: too low")
    )
    expect(page.locator(".heat")).to_contain_text("The map is shrunk")
    expect(region(page, "YAML")).to_contain_text("Long tensors are left out")


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("case.yaml", None, "No saved case"),
        ("case.yaml", b"cases: [{name: \xff", "The saved case is damaged"),
        ("case.yaml", b"cases: []", "The saved case is damaged"),
        ("actual_0.npy", None, "tensors are missing or damaged"),
        ("expected_0.npy", b"\x93NUMPY\x01\x00\x08\x00{'descr\n", "tensors are missing or damaged"),
        ("limits_0.npy", b"", "tensors are missing or damaged"),
    ],
)
def test_damaged_evidence(visit, faulty, tmp_path, name, content, text):
    folder = shutil.copytree(faulty.folder, tmp_path / "run")
    for path in list(folder.glob(f"failures/*/{name}")):
        path.unlink() if content is None else path.write_bytes(content)
    page = visit(rebuilt(folder).report, case("clamped"))
    expect(page.locator(".notice")).to_contain_text(text)
    expect(page.locator("tr.wrong")).to_contain_text("-30.0")


def test_room_goes_to_each_findings_smallest_case_and_kinds(visit, faulty, tmp_path, monkeypatch):
    """The run is longer than a block of notes, and its rarest failures come last."""
    monkeypatch.setattr(blocks, "MOST_CASES", 4)
    failures = {each.id: each for each in faulty.failures()}
    with RunWriter(tmp_path / "run", faulty.header) as writer:
        for n in range(1100):
            writer.add(
                replace(failures["t/clamped"], id=f"t/{n}", size=2000 - n, log=f"#{n}"), None
            )
        writer.add(replace(failures["t/clamped"], id="t/half", type="float16", size=9000), None)
        writer.add(failures["t/tail"], None)
    shutil.copytree(faulty.folder / "failures", tmp_path / "run" / "failures")
    report = rebuilt(tmp_path / "run").report
    for name in ("tail", "1099", "half"):
        expect(visit(report, case(name)).locator("canvas")).to_be_visible()
    page = visit(report, case("1000"))
    expect(page.locator(".notice")).to_contain_text("Shortened")
    expect(region(page, "Driver's log").locator("pre")).to_have_text("#1000")
    expect(page.locator("tr.wrong")).to_contain_text("-30.0")
    expect(page.locator(".replay")).to_contain_text("conformance run")


@pytest.mark.parametrize("page_name", ["index.html", "sent.html"])
def test_the_command_replays_from_a_moved_run_folder(visit, tmp_path, page_name):
    run = run_of(tmp_path, ONE_CASE, "simulated:burst_lags", modes=["sync", "burst"], timeout=7)
    (tmp_path / "t.yaml").unlink()
    folder = run.folder.rename(tmp_path / "Ann's run #1, 100% é")
    page = visit((folder / "index.html").rename(folder / page_name), case("clamped", mode="burst"))
    is_sent = page_name == "sent.html"
    expect(page.locator(".replay h3")).to_have_text("Replay" + ", from the run's folder" * is_sent)
    words = arguments(page)
    assert float(words[words.index("--timeout") + 1]) == 7
    done = conformance(*words, "--out", tmp_path / "again", cwd=folder if is_sent else tmp_path)
    assert done.code == 1
    assert outcomes(tmp_path / "again") == outcomes(folder)[1:]


def test_each_failure_exports_a_program_of_its_own(visit, faulty, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = edited(faulty, tmp_path / "run", target=PHONE).report
    for name in ("clamped", "tail"):
        assert command(*arguments(visit(report, case(name)), "export")).code == 0
    programs = sorted(tmp_path.glob("repro-*/*.c"), key=lambda path: path.name)
    assert [path.name for path in programs] == ["t.clamped.c", "t.tail.c"]
    assert '"npu"' in programs[0].read_text("utf-8")


def test_a_reduced_case(visit, faulty, tmp_path):
    folder = shutil.copytree(faulty.folder, tmp_path / "run")
    stems = {each.id: f"reduced/{Path(each.evidence).name}" for each in faulty.failures()}
    (folder / "reduced").mkdir()
    text = f"# {MARKUP}\ncases:\n- {CLAMPED.replace('1, -40', '-11')}, name: small}}\n"
    stem = stems[f"t/{MARKUP}"]  # Not its finding's smallest.
    (folder / f"{stem}.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    (folder / f"{stem}.c").touch()
    (folder / f"{stems['t/tail']}.yaml").write_bytes(b"\xff" + b"x" * 10**6)
    report = rebuilt(folder).report
    for fragment in ("view=finding&finding=2", case(MARKUP)):
        shown = region(visit(report, fragment), "Reduced case")
        assert shown.locator("pre").first.text_content() == text
        expect(shown.locator(".files .id")).to_have_text([f"{stem}.yaml", f"{stem}.c"])
    shown.locator("summary").click()
    assert replay(arguments(shown), tmp_path / "again") == 1
    assert "expected 0.0, got -1.0" in outcomes(tmp_path / "again")[0][-1]
    shown = region(visit(report, case("tail")), "Reduced case")
    assert len(shown.locator("pre").first.text_content()) == 20_000
    expect(shown).to_contain_text("Only its start")
    expect(region(visit(report, case("lone")), "Reduced case")).to_have_count(0)


def test_the_command_replays_on_one_accelerator_of_a_phone(visit, start_phone, tmp_path):
    phone, tool = start_phone(driver="activation_dropped"), [sys.executable, "-m", "conformance"]
    path, both = write_cases(tmp_path / "t.yaml", ONE_CASE), ["test-npu", "nnapi-reference"]
    options = ["--device", SERIAL, "--mode", "async", *(f"--accelerator={name}" for name in both)]
    phone.run(*tool, "run", path, *options, "--jobs", "1", "--out", tmp_path / "out")
    page = visit(tmp_path / "out" / "index.html", case("clamped", target=f"{SERIAL}/test-npu"))
    assert phone.run(*tool, *arguments(page), "--out", tmp_path / "again").returncode == 1
    failed = [each for each in outcomes(tmp_path / "out") if each[3] == "mismatch"]
    assert outcomes(tmp_path / "again") == failed


@pytest.mark.parametrize("shell", ["bash", "zsh", "pwsh"])
def test_the_command_pastes_whatever_a_serial_holds(visit, faulty, tmp_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} isn't on the PATH")
    program = tmp_path / "conformance"
    program.write_text(f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))")
    program.chmod(0o755)
    serials = ["[::1]:5555 $(a) `b` ;&|*,@#", "it's =~ {a,b}", "'\"$x\\!\u2019\u201c"]
    commands = []
    for number, serial in enumerate(serials):
        target = {"name": "x", "kind": "accelerator", "device": serial, "accelerator": "=n,pu"}
        run = edited(faulty, tmp_path / f"run {number}", target=target)
        shown = visit(run.report, case("clamped")).locator(".replay pre").all_text_contents()
        commands.append(shown[-1 if shell == "pwsh" else 0])
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output([shell, "-c", "\n".join(commands)], env=environment)
    for serial, line in zip(serials, printed.splitlines(), strict=True):
        _, path, *options = json.loads(line)
        assert options == ["--device", serial, "--accelerator", "=n,pu", "--mode", "sync"]
        assert [each.name for each in api.load_cases(path)] == ["clamped"]
