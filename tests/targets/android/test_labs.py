"""Several phones, several runs on one phone, remote adb servers, and what dead runs leave."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np

from conformance.choices import Mode, Transport
from conformance.targets.android import attached, open_phone
from tests.phone.config import ACCELERATOR, ANDROID_CPU, SERIAL, Plant
from tests.support import results_in, write_cases
from tests.targets.android.batches import jobs_of, run_batches, status_line
from tests.targets.android.jobs import binary
from tests.targets.android.test_phone import refusal, without_adb

CONFORMANCE = (sys.executable, "-m", "conformance")
CASES = """
- {name: neg, op: NEG, inputs: {x: {data: [1, -2]}}}
- {name: abs, op: ABS, inputs: {x: {data: [1, -2]}}}
"""


@contextmanager
def hanging_run(phone, *devices):
    """Begins once NEG has hung on every phone, and ends when the command does."""
    cases = write_cases(phone.folder / "two.yaml", CASES)
    options = ["--mode", "sync", "--timeout", 600, "--jobs", 1, "--out", phone.folder / "out"]
    command = phone.beside([*CONFORMANCE, "run", cases, *devices, *options])
    with subprocess.Popen(command, env=phone.environment) as process:
        deadline = time.monotonic() + 120
        while len(phone.executions()) < len(phone.serials) and time.monotonic() < deadline:
            time.sleep(0.05)
        try:
            yield process
        finally:
            for serial in phone.serials:
                phone.controls(serial).restart_adbd()


def test_four_phones_run_at_once(start_phone, transport):
    phone = start_phone(count=4, plants=(Plant("hang", "NEG", times=4),))
    devices = [f"--device={name}" for name in (["all"] if transport == "server" else phone.serials)]
    with hanging_run(phone, *devices, "--transport", transport) as process:
        hanging = {execution["process"] for execution in phone.executions()}
        assert len(hanging & set(phone.shims())) == 4
    found = sorted((each["target"], each["verdict"]) for each in results_in(phone.folder / "out"))
    assert found == sorted([(f"{serial}/{ACCELERATOR}", "pass") for serial in phone.serials] * 2)
    assert (process.returncode, phone.files()) == (0, [])


def test_all_goes_on_without_an_unusable_phone_and_resumes_on_the_same_ones(start_phone):
    phone = start_phone(count=2)
    (good, bad), out = phone.serials, phone.folder / "out"
    phone.controls(bad).kill_adbd()
    cases = write_cases(phone.folder / "two.yaml", CASES)
    done = phone.run(*CONFORMANCE, "run", cases, "--device", "all", "--mode", "sync", "--out", out)
    assert (done.returncode, f"Incomplete. {bad} was left out" in done.stdout) == (3, True)

    phone.controls(bad).restart_adbd()
    phone.run("adb", "connect", bad)
    (out / "results.jsonl").write_text("")
    done = phone.run(*CONFORMANCE, "run", "--resume", out)
    found = [(each["target"], each["verdict"]) for each in results_in(out)]
    assert (done.returncode, found) == (3, [(f"{good}/{ACCELERATOR}", "pass")] * 2), done.stderr


def test_a_second_run_sweeps_up_after_dead_runs_and_leaves_a_live_one_alone(start_phone):
    phone = start_phone(plants=(Plant("hang", "NEG", times=1),))
    parent, long_ago = phone.root() / "data/local/tmp", (time.time() - 86_400,) * 2
    old, recent, not_ours = (f"nnapi-conformance-{end}" for end in ("0" * 16, "1" * 16, "notes"))
    with hanging_run(phone, "--device", SERIAL) as process:
        (live,), shims = phone.files(), phone.shims()
        for name in (old, recent, not_ours):
            (parent / name).mkdir()
        for name in (old, live, not_ours):
            os.utime(parent / name, long_ago)
        for host in ("this", "another"):  # Another computer's temporary folder has no locks.
            temporary = phone.folder if host == "this" else tempfile.mkdtemp(dir=phone.folder)
            done = phone.run(*CONFORMANCE, "devices", TMPDIR=str(temporary))
            assert ACCELERATOR in done.stdout
            assert (set(phone.files()), phone.shims()) == ({live, recent, not_ours}, shims)
    assert process.returncode == 0


def test_the_folder_of_a_living_run_of_the_first_release_is_left_alone(start_phone):
    phone, name = start_phone(), "nnapi-conformance-" + "2" * 16
    (phone.root() / "data/local/tmp" / name).mkdir()
    (phone.folder / f"{name}.lock").touch()  # That release holds it by a lock that we can't see.
    done = phone.run(*CONFORMANCE, "devices", TMPDIR=str(phone.folder))
    assert (ACCELERATOR in done.stdout, phone.files()) == (True, [name])


def through_remote_servers():
    """Only the server at port 5099 knows the phone."""
    for arguments in (["start-server"], ["connect", SERIAL]):
        subprocess.run(["adb", "-L", "tcp:5099", *arguments], check=True, capture_output=True)
    del os.environ["ANDROID_SERIAL"], os.environ["ADB_SERVER_SOCKET"]
    os.environ.update(ANDROID_ADB_SERVER_ADDRESS="127.0.0.1", ANDROID_ADB_SERVER_PORT="5099")
    seen = [attached(Transport.AUTO)[0].serial]
    del os.environ["ANDROID_ADB_SERVER_ADDRESS"], os.environ["ANDROID_ADB_SERVER_PORT"]
    os.environ["ADB_SERVER_SOCKET"] = "tcp:127.0.0.1:5099"
    seen += [attached(Transport.AUTO)[0].serial, status_line(run_batches(["ABS"], "auto")[0])]
    os.environ["ADB_SERVER_SOCKET"] = "tcp:127.0.0.1:5098"
    return seen, refusal(SERIAL, "auto"), without_adb(refusal, "R5CT", "auto")


def test_a_remote_adb_server(start_phone):
    seen, unreachable, no_adb = start_phone().call(through_remote_servers)
    assert seen == [SERIAL, SERIAL, "computed"]
    assert "Check the adb server at ADB_SERVER_SOCKET=tcp:127.0.0.1:5098" in unreachable
    assert "Only the adb program can reach ADB_SERVER_SOCKET" in no_adb


def run_with_little_room(folder):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16k", "tmpfs", folder], check=True)
    tempfile.tempdir = folder
    large = np.ones(2**13, np.float32)
    with open_phone(SERIAL, Transport.DIRECT, None) as phone:
        target = phone.targets[0]
        outcomes = [*target.run([binary("ADD", large, large)], 30), *target.run(jobs_of("ABS"), 30)]
        return phone.abi, outcomes


def test_a_full_host_loses_one_batch_and_the_first_abi_with_a_shim_runs(start_phone):
    phone = start_phone(abis="riscv64,x86_64,x86")
    abi, outcomes = phone.call(run_with_little_room, tempfile.mkdtemp(dir=phone.folder))
    assert (abi, status_line(outcomes)) == ("x86_64", "lost computed")
    assert "on this computer" in outcomes[0].message


def check(phone, *arguments):
    saved = phone.folder / "new" / "check.json"
    done = phone.run(*CONFORMANCE, "devices", "--check", "--out", saved, *arguments)
    assert str(saved) in done.stdout, done.stderr
    return done, json.loads(saved.read_text())


def test_check_tries_each_mode_on_each_accelerator(start_phone):
    done, saved = check(start_phone())
    verdicts = {(each["target"], each["mode"]): each["verdict"] for each in saved["results"]}
    assert verdicts == {
        (f"{SERIAL}/{name}", mode): "pass" for name in (ACCELERATOR, ANDROID_CPU) for mode in Mode
    } | {(f"{SERIAL}/{ANDROID_CPU}", "cached"): "skipped"}
    assert ["burst", "pass", "pass"] in [line.split() for line in done.stdout.splitlines()]
    assert "test-keys" in saved["targets"][0]["fingerprint"]
    assert done.returncode == 0


def test_check_keeps_what_went_wrong(start_phone):
    plants = (Plant("abort", function="Compilation_finish", times=2),)
    phone = start_phone(devices=(ACCELERATOR,), plants=plants)
    done, saved = check(phone)
    assert "test-npu (sync): at compile: the process was killed by SIGABRT" in done.stdout
    assert "run_kernel" in saved["results"][0]["log"]
    assert done.returncode == 1

    (phone.folder / "new" / "check.json").unlink()
    done, saved = check(phone, "--device", "127.0.0.1:1")
    assert "unreachable" in saved["unusable"]["127.0.0.1:1"]
    assert done.returncode == 3
