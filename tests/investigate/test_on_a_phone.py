"""Experiments go through the real adbd and the shim, and a hang is paid for only a few times."""

import json
import sys
from collections import Counter

from tests.phone.config import SERIAL, Plant
from tests.support import results_in, write_cases

RUN = sys.executable, "-m", "conformance", "run", "--device", SERIAL, "--mode=sync", "--jobs=1"


def sentences_in(folder):
    found = json.loads((folder / "findings.json").read_bytes())
    return {each["sentence"]: each["confirmed"] for each in found}


def test_several_faults_are_explained_in_one_run(start_phone, tmp_path):
    text = """
        - {name: a, op: ELU, inputs: {x: {shape: [9]}}, params: {alpha: 2}}
        - {name: b, op: TOPK_V2, inputs: {x: {shape: [3, 90]}}, params: {k: 50}}
    """
    phone = start_phone(driver="elu_ignores_alpha+topk_unsorted")
    path = write_cases(tmp_path / "t.yaml", text)
    done = phone.run(*RUN, path, "--out", tmp_path / "run", explain=True)
    assert done.returncode == 1, done.stderr
    assert sentences_in(tmp_path / "run") == {
        "ELU is wrong when alpha ≠ 1": True,
        "TOPK_V2 is wrong when k > 16": True,
    }
    assert "# Phone: " in next(tmp_path.glob("run/reduced/elu*.yaml")).read_text("utf-8")
    assert (phone.files(), phone.shims()) == ([], [])


def test_past_ten_hangs_the_cases_that_would_hang_are_skipped(start_phone, tmp_path):
    text = f"""
        - name: a
          op: $op
          matrix: {{op: [RANK, NEG], length: {list(range(1, 15))}}}
          inputs: {{x: {{shape: [$length]}}}}
    """
    phone = start_phone(plants=(Plant("hang", "RANK"),))
    path = write_cases(tmp_path / "t.yaml", text)
    done = phone.run(*RUN, path, "--timeout=0.5", "--out", tmp_path / "run", explain=True)
    results = results_in(tmp_path / "run")
    assert done.returncode == 1, done.stderr
    assert Counter(each["verdict"] for each in results) == {"pass": 14, "timeout": 10, "skipped": 4}
    assert [each["ops"] for each in results[-11:]] == [["RANK"]] * 11
    assert results[-1]["message"].startswith("RANK hangs")
    assert sentences_in(tmp_path / "run") == {"RANK hangs in every case": True}
