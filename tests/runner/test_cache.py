"""A run reuses an earlier run's work, but never work that is stale, damaged or cut short."""

import shutil
import subprocess
import sys
import time
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import conformance
from conformance import limits
from conformance.cache import BLOCK, Cache
from conformance.cases import Selection
from conformance.choices import Mode
from conformance.evaluate import Settings, preparation
from conformance.runner import RunOptions, Task, prepared, run_cases, spool, spool_cases
from tests.support import ROOT, write_cases

CASES = """
- {name: sum, op: ADD, inputs: {x: {data: {file: x.npy}}, y: {shape: [3]}}, variations: [quant8]}
- {name: relu, op: ADD, inputs: {x: &x {shape: [99]}, y: *x}, params: {activation: relu}}
- {name: lax, op: ADD, inputs: {x: *x, y: *x}, params: {activation: relu1}, tolerance: {atol: 9}}
"""


class Lab:
    """A Lab runs one file again and again, and counts the work that each run does."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.work, self._numbers = folder, [], count()
        self.path = write_cases(folder / "a.yaml", CASES)
        self.cache = folder / "caches/nnapi-conformance"
        np.save(folder / "x.npy", np.float32([1, 2, 3]))
        monkeypatch.setenv("CONFORMANCE_CACHE_HOME", str(self.cache.parent))
        monkeypatch.setenv("CONFORMANCE_MAX_CACHE_BYTES", str(2**20))
        for module, name in ((spool, "load_file"), (prepared, "prepare")):
            monkeypatch.setattr(module, name, self._counted(getattr(module, name)))

    def _counted(self, function):
        return lambda *arguments: self.work.append(function.__name__) or function(*arguments)

    def run(self, device="simulated:activation_dropped", **options):
        self.work.clear()
        out = self.folder / str(next(self._numbers))
        run = run_cases(
            RunOptions([str(self.path)], [device], modes=[Mode.SYNC], explain=False, **options), out
        )
        return [replace(each, times=None) for each in run.results()]

    def entries(self):
        return [path for path in self.cache.glob("*/*") if path.name != "blocks"]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    return Lab(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "device",
    ["simulated:activation_dropped", pytest.param("litert:xnnpack", marks=pytest.mark.slow)],
)
def test_a_second_run_does_none_of_the_work_and_has_the_same_results(lab, device):
    first = lab.run(device)
    assert lab.work == ["load_file"] + ["prepare"] * 4
    assert (lab.run(device), lab.work) == (first, [])


def test_another_driver_is_judged_anew(lab):
    assert {each.verdict for each in lab.run("simulated")} == {"pass"}
    assert "mismatch" in {each.verdict for each in lab.run()}
    assert not lab.work


CHANGES = {
    "text": lambda lab: write_cases(lab.path, CASES.replace("relu}", "none}")),
    "tensor": lambda lab: np.save(lab.folder / "x.npy", np.float32([1, 2, 4])),
    "seed": {"seed": 1},
    "tolerance": {"tolerance": "bounds"},
    "selection": {"selection": Selection("relu")},
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_gives_what_a_first_run_would(lab, change):
    before = lab.run()
    options = change if isinstance(change, dict) else {}
    if not options:
        change(lab)
    after = lab.run(**options)
    shutil.rmtree(lab.cache)
    assert before != after == lab.run(**options)


def test_a_lower_limit_and_a_missing_tensor_are_still_refused(lab, monkeypatch):
    lab.run()
    with monkeypatch.context() as patch:
        patch.setenv("CONFORMANCE_MAX_CASE_BYTES", "500")
        with pytest.raises(conformance.CaseError, match="CONFORMANCE_MAX_CASE_BYTES"):
            lab.run()
    (lab.folder / "x.npy").unlink()
    with pytest.raises(conformance.CaseError, match="can't read"):
        lab.run()


@pytest.mark.slow
def test_other_code_finds_none_of_the_entries(lab):
    shutil.copytree(ROOT / "conformance", lab.folder / "conformance")
    script = "import conformance.cache as c; {}print((cache := c.open_cache()) and cache.key())"

    def key(first=""):
        command = sys.executable, "-c", script.format(first)
        return subprocess.check_output(command, cwd=lab.folder, text=True).strip()

    before = key()
    assert key("print('# changed', file=open('conformance/ops/binary.py', 'a')); ") == "None"
    assert key() not in (before, "None")


@pytest.mark.parametrize("damage", ["cut", "flipped", "swapped", "folders", "unwritable"])
def test_a_damaged_cache_changes_no_result(lab, damage):
    first = lab.run()
    contents = [path.read_bytes() for path in lab.entries()]
    for path, own, other in zip(lab.entries(), contents, contents[1:] + contents, strict=False):
        flipped = own[:-9] + bytes([own[-9] ^ 1]) + own[-8:]
        path.write_bytes({"cut": own[:99], "flipped": flipped}.get(damage, other))
        if damage == "folders":
            path.unlink()
            path.mkdir()
    if damage == "unwritable":
        shutil.rmtree(lab.cache.parent)
        lab.cache.parent.touch()
    assert (lab.run(), len(lab.work)) == (first, 5)


def test_work_that_was_cut_short_is_not_kept(lab, monkeypatch):
    def out_of_memory(*_):
        raise MemoryError

    def prepare(**settings):
        return next(prepared.Preparer(Settings(**settings)).prepare([Task(ref)]))

    (ref, *_), _ = spool_cases(conformance.load_cases(lab.path), lab.folder)
    with limits.time_limit(-1, "late"):
        assert prepare().reference.message == "late"
    monkeypatch.setattr(preparation, "other_inputs", out_of_memory)
    assert prepare().reference.verdict == "not_run"
    monkeypatch.setattr(preparation, "LEAST_TIMEOUT", 0)
    monkeypatch.setattr(preparation, "other_inputs", lambda _, limit: time.sleep(limit))
    assert prepare(timeout=0.1).other is None
    assert not lab.entries()


def test_it_keeps_to_its_limit_and_keeps_what_is_used(tmp_path):
    cache = Cache(tmp_path, 20 * BLOCK, b"")
    cache.put("used", b"often")
    for number in range(50):
        cache.put(str(number), bytes(BLOCK))
        assert cache.get("used") == b"often"
        assert sum(path.stat().st_size for path in tmp_path.glob("*/*")) <= 20 * BLOCK
    assert (cache.get("0"), cache.get("49")) == (None, bytes(BLOCK))


def test_a_limit_of_zero_turns_it_off(lab, monkeypatch):
    monkeypatch.setenv("CONFORMANCE_MAX_CACHE_BYTES", "0")
    lab.run()
    assert not lab.cache.parent.exists()
