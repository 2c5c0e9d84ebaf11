"""Tests that every id which is printed selects its case, and so do CTS's and VTS's names."""

from fnmatch import fnmatchcase

import pytest

import conformance as api
from tests.support import command, write_cases

ENTRY = "- {name: neg, op: NEG, inputs: {x: {data: [1]}}, variations: [float16]}"
SPEC = """
a = Input("a", ("TENSOR_FLOAT32", [2]))
b = Input("b", ("TENSOR_FLOAT32", [2]))
out = Output("out", ("TENSOR_FLOAT32", [2]))
Model().Operation("ADD", a, b, 1).To(out)
Example({a: [1, -3], b: [2, 1], out: [3, 0]}).AddVariations("relaxed")
"""


@pytest.fixture
def listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("t", "sub/t", "sub/u"):
        write_cases(tmp_path / f"cases/{name}.yaml", ENTRY)
    return lambda *arguments: command("list", *arguments, "--jobs=1").stdout.split()


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        ("unary/floor/worked", "unary/floor/worked"),
        ("floor/worked ranks/none", None),
        ("floor/tails[channels=3] floor/sweep", "unary/floor/tails[channels=3] unary/floor/sweep"),
        ("cases t/neg", "t/neg"),
        ("cases u/neg[float16]", "sub/u/neg[float16]"),
        ("cases sub/u", "sub/u/neg sub/u/neg[float16]"),
        ("cases/sub/t.yaml sub/t/neg", "t/neg"),
        ("cases/sub cases/sub/u/neg", "u/neg"),
        ("cases/sub/u.yaml::neg[float16]", "u/neg[float16]"),
        ("cases/sub/t.yaml -k sub/t/neg[", "t/neg[float16]"),
        ("cases/t.yaml sub/t/neg", None),
        ("cases/t.yaml -k ases/", None),
        ("cases typo", None),
        ("typo", None),
    ],
)
def test_an_id_selects_its_case(listed, arguments, ids):
    if ids:
        assert listed(*arguments.split()) == ids.split()
    else:
        with pytest.raises(api.ConformanceError, match=r"no such file or folder|no case is"):
            listed(*arguments.split())


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aosp")
    for name in ("add", "logical_add"):
        (folder / f"{name}.mod.py").write_text(SPEC)
    assert command("import", folder, "--out", folder / "cts", "--jobs=1").code == 0
    return folder / "cts"


@pytest.mark.parametrize(
    ("test", "case_id"),
    [
        ("TestGenerated/GeneratedTests.Sync/add", "add/add"),
        ("GeneratedTests.Burst/add_relaxed", "add/add_relaxed"),
        ("TestGenerated/DynamicOutputShapeTest.Test/logical_add", "logical_add/logical_add"),
        ("TestGenerated/GeneratedTest.Test/qti_dsp_add", "add/add"),
        ("TestGenerated/GeneratedTest.Test/*_logical_add", "logical_add/logical_add"),
    ],
)
@pytest.mark.slow
def test_a_test_of_cts_or_vts_selects_its_case(listed, imported, test, case_id):
    assert listed(imported, test) == listed(imported, "-k", test) == [case_id]


@pytest.mark.slow
def test_a_failure_of_an_imported_case_gives_its_gtest_filters(imported, tmp_path):
    cases = [case for case in api.load_cases(imported) if case.name == "add"]
    device, modes = "simulated:activation_dropped", ["sync", "fenced"]
    run = api.run(cases, device=device, modes=modes, out=tmp_path / "out")
    sync, fenced = (each.gtest_filters for each in run.failures())
    assert sync["CTS"] == "TestGenerated/GeneratedTests.Sync/add"
    assert fenced["CTS"] == "TestGenerated/FencedComputeTest.Test/add"
    in_vts = "TestGenerated/GeneratedTest.Test/android_hardware_neuralnetworks_IDevice_npu_add"
    assert fnmatchcase(in_vts, sync["VTS"])
    assert not fnmatchcase(f"{in_vts}_relaxed", sync["VTS"])
    shown = [command("report", run.folder, "--markdown", "--junit", tmp_path / "j.xml").text]
    shown += command("report", run.folder).text, (tmp_path / "j.xml").read_text()
    assert all(f"--gtest_filter={sync['CTS']}" in text and sync["VTS"] in text for text in shown)
