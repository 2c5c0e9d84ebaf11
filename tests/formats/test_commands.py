"""Tests the commands `import` and `export`, as a user runs them."""

import codecs
import shutil

import numpy as np
import pytest

from conformance.cases import load_cases
from tests.cases.content import content
from tests.formats.onnx.models import model_of, node, saved
from tests.support import ROOT, conformance, results_in, write_cases

SPEC = """
x, y = Input("x", ("TENSOR_FLOAT32", [2])), Output("y", ("TENSOR_FLOAT32", [2]))
Model().Operation("NEG", x).To(y)
Example({x: [1, -2], y: [-1, 2]}).DisableLifeTimeVariation()
"""
IMPORTED = """\
cases:
  - name: neg
    tags: [aosp]
    tolerance: cts
    op: NEG
    inputs:
      x: {data: [1.0, -2.0]}
    expect: [-1.0, 2.0]
"""
CASES = """
    - name: sum
      op: ADD
      tags: [mine]
      matrix: {size: [3, 100]}
      inputs: {a: {shape: [$size]}, b: {shape: [$size]}}
      variations: [quant8]
    - name: invalid
      op: ADD
      expect_error: true
      inputs: {a: {shape: [2]}, b: {shape: [3]}}
      outputs: {y: {shape: [3]}}
"""


def import_(*arguments, out, **options):
    return conformance("import", *arguments, "--out", out, "--jobs", 1, **options)


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/neg.mod.py").write_text(SPEC)
    return tmp_path / "in/neg.mod.py"


def test_a_folder_keeps_its_layout_however_its_files_were_saved(spec, tmp_path):
    (windows := spec.parent / "windows").mkdir()
    (windows / "neg.MOD.PY").write_bytes(codecs.BOM_UTF8 + SPEC.replace("\n", "\r\n").encode())
    (windows / "notes.txt").write_text("Not a spec.")
    done = import_(spec.parent, out=tmp_path / "out")
    assert (done.code, files_in(tmp_path / "out")) == (0, ["neg.yaml", "windows/neg.yaml"])
    assert {path.read_text() for path in (tmp_path / "out").rglob("*.yaml")} == {IMPORTED}


@pytest.mark.slow
def test_each_bad_file_is_named_and_stops_no_other(spec, tmp_path):
    contents = {
        "cut.mod.py": SPEC[:-40].encode(),
        "picture.mod.py": b"\x89PNG\r\n\0",
        "picture.onnx": b"\x89PNG\r\n\0",
        "latin.prototxt": b"\xe9t\xe9",
        "empty.onnx": b"",
        "model.pb": b"",
    }
    for name, data in contents.items():
        (spec.parent / name).write_bytes(data)
    names = [*contents, "absent.onnx"]
    done = import_(*names, spec.name, out=tmp_path / "out", cwd=spec.parent)
    assert (done.code, files_in(tmp_path / "out")) == (1, ["neg.yaml"])
    assert [line.partition(":")[0] for line in done.text.splitlines()[-len(names) :]] == names
    assert "cut.mod.py:4: not valid Python" in done.text


@pytest.mark.slow
def test_nothing_is_overwritten_unasked(spec, tmp_path):
    (out := tmp_path / "out").mkdir()
    saved(model_of([node("Neg", "x")], {"x": np.zeros(99, "f4")}), spec.parent, "net.onnx")
    for name in ("neg.yaml", "net.x.npy"):
        (out / name).write_text("mine")
    done = import_(spec.parent, out=out)
    assert (done.code, done.text.count("give --force")) == (2, 2)
    assert [path.read_text() for path in out.iterdir()] == ["mine"] * 2
    assert import_(spec, "--force", out=out).code == 0
    assert (out / "neg.yaml").read_text() == IMPORTED


def test_files_of_one_name_get_a_case_file_each(spec, tmp_path):
    other = shutil.copy(spec, tmp_path / "NEG.mod.py")
    assert import_(spec, other, spec, out=tmp_path / "out").code == 0
    assert files_in(tmp_path / "out") == ["NEG_2.yaml", "neg.yaml"]


@pytest.mark.slow
def test_names_in_a_model_lead_nowhere(tmp_path):
    name, out = "../../escape", tmp_path / "a/b/out"
    model = model_of([node("Neg", name, name=name)], {name: np.zeros(99, "f4")})
    assert import_(saved(model, tmp_path), "--per-op", out=out).code == 0
    assert files_in(tmp_path) == ["a/b/out/model.escape.npy", "a/b/out/model.yaml", "model.onnx"]


def test_only_import_runs_a_spec(spec, tmp_path):
    spec.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n{SPEC}")
    assert conformance("run", spec, "--out", tmp_path / "run").code == 2
    assert not (tmp_path / "ran").exists()
    words = " ".join(conformance("import", "--help").stdout.split())
    assert all(each in words for each in ("Python program", "child process", "time limit"))


def test_a_missing_extra_gives_the_command_that_installs_it(spec, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['onnx'] = None")
    (spec.parent / "net.onnx").touch()
    done = import_(spec.parent, out=tmp_path / "out", env={"PYTHONPATH": f"{ROOT}:{tmp_path}"})
    assert (done.code, files_in(tmp_path / "out")) == (1, ["neg.yaml"])
    assert 'pip install ".[onnx]"' in done.text


@pytest.fixture
def cases(tmp_path):
    return write_cases(tmp_path / "cases/math/add.yaml", CASES).parent.parent


@pytest.mark.slow
def test_frozen_yaml_keeps_ids_data_and_answers(cases, tmp_path):
    out = tmp_path / "out"
    assert conformance("export", cases, "--format", "yaml", "--seed", 5, "--out", out).code == 0
    originals, frozen = load_cases([cases], seed=5), load_cases([out], seed=6)
    assert [(each.id, each.tags) for each in frozen] == [(each.id, each.tags) for each in originals]
    for ours, theirs in zip(map(content, frozen), map(content, originals), strict=True):
        assert ours | {"expected": None} == theirs | {"expected": None}
    assert [each.expected[0] is None for each in frozen] == [each.expect_error for each in frozen]
    assert np.array_equal(frozen[0].expected[0], frozen[0].inputs[0] + frozen[0].inputs[1])
    conformance("run", out, "--out", tmp_path / "run", "--jobs", 1)
    assert [each["verdict"] for each in results_in(tmp_path / "run")] == ["pass"] * 5


def test_export_never_replaces_what_it_reads(cases):
    before = (cases / "math/add.yaml").read_text()
    done = conformance("export", cases, "--format", "yaml", "--out", cases, "--force")
    assert (done.code, (cases / "math/add.yaml").read_text()) == (2, before)


@pytest.mark.slow
def test_export_writes_a_program_for_each_selected_case(cases, tmp_path):
    command = "export", cases, "--format", "C", "-k", "size=3", "--out", tmp_path / "out"
    assert conformance(*command).code == 0
    assert files_in(tmp_path / "out") == ["math.add.sum.size-3.c", "math.add.sum.size-3.quant8.c"]
    again = conformance(*command)
    assert (again.code, again.text.count("give --force")) == (2, 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--format", "c", "--mode", "bursts"], "did you mean burst"),
        (["--format", "yaml", "--mode", "burst"], "only with --format c"),
        (["--format", "yaml", "-k", "nothing"], "no case"),
    ],
)
def test_wrong_usage_writes_nothing(cases, tmp_path, options, words):
    done = conformance("export", cases, *options, "--out", tmp_path / "out")
    assert (done.code, words in done.text.lower()) == (2, True), done.text
    assert not (tmp_path / "out").exists()
