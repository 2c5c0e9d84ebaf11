import math
import os
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest

import conformance as api
from tests.phone.config import Plant
from tests.support import ROOT, command, write_cases

pytestmark = pytest.mark.slow  # Each test starts pytest anew.

PYTEST = sys.executable, "-m", "pytest", "-q", "-p", "conformance.pytest_plugin"
FAULTY = "--conformance-device=simulated:activation_dropped"
CASES = """
    - name: add
      description: A broadcast sum.
      op: ADD
      inputs: {a: {data: [1, 9, 3]}, b: {data: [-5]}}
      variations: [relu, relu6]
    - {name: neg, tags: [smoke], op: NEG, inputs: {x: {data: [1]}}, expect: [-1]}
"""
MANY = f"""
    - name: many
      matrix: {{n: {list(range(1, 81))}}}
      op: ABS
      inputs: {{x: {{shape: [$n]}}}}
"""


@pytest.fixture
def run_pytest(tmp_path):
    write_cases(tmp_path / "cases/t.yaml", CASES)

    def run(*options):
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            [*PYTEST, *options], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert "Traceback" not in done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_it_is_inert_until_asked(run_pytest, tmp_path):
    test = "import sys\ndef test_light():\n    assert not {'numpy', 'yaml'} & set(sys.modules)"
    (tmp_path / "test_mine.py").write_text(test)
    assert "1 passed" in run_pytest()
    assert "4 passed" in run_pytest("--conformance", "cases")


def test_an_ini_file_names_the_case_files(run_pytest, tmp_path):
    (tmp_path / "compose.yaml").write_text("services: {}")
    (tmp_path / "pytest.ini").write_text("[pytest]\nconformance_files = cases/*.yaml")
    assert "1 passed, 3 deselected" in run_pytest("-k", "smoke")


def test_a_failure_shows_the_element(run_pytest):
    text = run_pytest(FAULTY, "-k", "not relu6", "--conformance-mode=all")
    assert "1 failed, 2 passed, 1 deselected" in text
    assert "FAILED cases/t.yaml::add[relu]" in text
    failures, _ = text.split("short test summary")  # In CI, the summary repeats each message.
    assert failures.count("activation_dropped: output[0]: expected 0.0, got -4.0") == 1


@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_run_folder_is_kept_for_reduce(run_pytest, tmp_path, workers):
    (tmp_path / "known.txt").write_text("fail cases/t/add[relu6]")
    options = "--conformance-out=out", "--conformance-baseline=known.txt", "-n", workers
    text = run_pytest("cases", FAULTY, *options)
    assert ("1 failed, 2 passed, 1 xfailed" in text, "Nothing in this run" in text) == (True, False)
    run = api.open_run(tmp_path / "out")
    assert (run.exit_code, run.report.exists()) == (1, True)
    assert {each.id for each in run.failures()} == {"t/add[relu]", "t/add[relu6]"}
    if workers == "0":
        assert command("reduce", run.folder, "t/add[relu]").code == 0
        assert list((run.folder / "reduced").glob("*.yaml"))
        assert "already holds something" in run_pytest(FAULTY, *options)


def test_a_baseline_gives_expected_failures(run_pytest, tmp_path):
    (tmp_path / "known.txt").write_text("mismatch t/add[relu]\nskip add[relu6]\nfail cases/t/neg")
    text = run_pytest(FAULTY, "--conformance-baseline=known.txt")
    assert "1 passed, 1 skipped, 1 xfailed, 1 xpassed" in text


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--conformance-mode=fast", "a mode is sync"),
        ("--conformance-seed=x", "--conformance-seed: Input should be a valid integer"),
        ("--conformance-device=simulated:nope", "no simulated driver is called 'nope'"),
    ],
)
def test_wrong_usage(run_pytest, option, message):
    assert message in run_pytest(option)


def test_a_mistake_is_a_collection_error(run_pytest, tmp_path):
    write_cases(tmp_path / "cases/t.yaml", CASES.replace("NEG", "NEGG"))
    assert "unknown op NEGG; did you mean NEG?" in run_pytest("--conformance")


def test_four_workers_share_four_phones_and_keep_batches(start_phone, tmp_path):
    # It takes a batch to show this crash: NEG alone passes.
    phone = start_phone(count=4, plants=(Plant("abort", "NEG", after="ADD"),))
    write_cases(tmp_path / "t.yaml", CASES + MANY)
    options = "-n4", "--conformance-device=all", "--conformance-mode=sync", "-pno:cacheprovider"
    done = phone.run(*PYTEST, tmp_path / "t.yaml", *options, f"--junitxml={tmp_path}/j.xml")
    assert "1 failed, 83 passed" in done.stdout
    assert "t.yaml::neg" in done.stdout
    targets = ElementTree.parse(tmp_path / "j.xml").findall(".//property")
    shares = Counter(each.get("value") for each in targets)
    assert (shares.keys(), shares.total()) == ({f"{s}/test-npu" for s in phone.serials}, 84)
    assert phone.files() == []


def test_a_pool_does_without_a_phone_that_is_unusable_or_lost(start_phone, tmp_path):
    """The first batch kills an accelerator for good. The simulated driver takes the rest."""
    phone = start_phone(count=2, plants=(Plant("service_dies", "NEG", seconds=math.inf),))
    phone.controls(phone.serials[1]).kill_adbd()
    write_cases(tmp_path / "t.yaml", CASES + MANY)
    devices = "--conformance-device=all", "--conformance-device=simulated"
    options = *devices, "--conformance-mode=all", "-pno:cacheprovider", "-k", "not add"
    done = phone.run(*PYTEST, tmp_path / "t.yaml", *options, CONFORMANCE_MAX_WAIT_SECONDS="1")
    assert "22 failed, 59 passed" in done.stdout
    assert all(f"{serial} was left out" in done.stdout for serial in phone.serials)
