"""A command succeeds only on evidence, and its own troubles are never a driver's."""

import json
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support import ROOT, conformance, results_in, write_cases

FAULTY = "simulated:activation_dropped"
SMALL = """
    - {name: broadcast, op: ADD, inputs: {a: {data: [3, -40]}, b: {data: [10]}},
       params: {activation: relu}}
    - {name: neg, op: NEG, inputs: {x: {data: [1]}}}
    - {name: abs, op: ABS, inputs: {x: {data: [1]}}}
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's resource limits")


@pytest.fixture
def command(tmp_path):
    write_cases(tmp_path / "cases/small.yaml", SMALL)
    return lambda *arguments, **options: conformance(*arguments, cwd=tmp_path, **options)


@pytest.fixture
def run(command):
    def in_sync(out, device="simulated", *more, path="cases", **options):
        return command(
            "run", path, "--mode=sync", "--device", device, "--out", out, *more, **options
        )

    return in_sync


def cut_off(folder, kept):
    path = folder / "results.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[kept]))


def limited(name, amount):
    def set_limit():
        import resource

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(getattr(resource, name), (amount, amount))

    return set_limit


@pytest.mark.parametrize(
    "last", ["", "- {op: CONCATENATION, inputs: [probs, size], params: {axis: 1}, outputs: [y]}"]
)
def test_a_large_tight_result_hides_no_wide_one(run, tmp_path, last):
    entry = f"""
    - name: both
      relaxed: true
      inputs: {{logits: {{shape: [1, 4000]}}, features: {{shape: [1, 5000]}}}}
      operations:
        - {{op: SOFTMAX, inputs: [logits], outputs: [probs]}}
        - {{op: ABS, inputs: [features], outputs: [size]}}
        {last}
    """
    path = write_cases(tmp_path / "t.yaml", entry)
    done = run("out", "simulated:softmax_long_row", path=path)
    assert (done.code, "1 inconclusive" in done.text, "4,000 of" in done.text) == (3, True, True)


def test_float16_arithmetic_shows_in_a_layer_of_few_results(run, tmp_path):
    entry = """
    - name: classifier
      op: FULLY_CONNECTED
      inputs: {input: {shape: [1, 1024]}}
      constants: {weights: {shape: [100, 1024]}, bias: {shape: [100]}}
    """
    path = write_cases(tmp_path / "t.yaml", entry)
    done = run("out", "simulated:float16_when_not_relaxed", path=path)
    assert (done.code, "looks like float16" in done.text) == (1, True)


@pytest.mark.slow
def test_an_overflow_inside_an_operation_is_told_with_its_cause(run, command, tmp_path):
    entry = """
    - {name: mean, op: MEAN, relaxed: true, inputs: {x: {shape: [1, 64], data: {fill: 2000}}},
       params: {axes: [1]}}
    """
    write_cases(tmp_path / "cases/t.yaml", entry)
    done = run("out", "simulated:float16")
    for text in (done.text, command("report", "out", "--markdown").text):
        assert "expected 2000.0, got inf" in text
        assert "a sum or product inside MEAN" in text


def test_a_failure_on_unknown_shapes_is_excused_only_if_it_works_with_them(run, tmp_path):
    entry = """
    - name: columns
      op: FULLY_CONNECTED
      inputs: {input: {shape: [1, 8, 1, 1]}}
      constants: {weights: {shape: [3, 8]}, bias: {shape: [3]}}
      outputs: {y: {shape: [0, 3]}}
    """
    write_cases(tmp_path / "cases/t.yaml", entry)
    done = run("out", "simulated:fully_connected_fails_on_columns", "--mode=dynamic")
    assert (done.code, "6 pass, 2 error" in done.text) == (1, True)
    assert "failed to compile: OP_FAILED. That is with its results' shapes given" in done.text


def test_a_fault_that_only_the_second_inputs_reach_is_a_mismatch_of_those(run, tmp_path):
    entry = """
    - {name: t, op: ADD, inputs: {a: {data: [-5, 9]}}, constants: {b: {data: [9, 1]}},
       params: {activation: relu}}
    """
    assert run("out", FAULTY, path=write_cases(tmp_path / "t.yaml", entry)).code == 1
    (result,) = results_in(tmp_path / "out")
    assert result["message"] == "output[1]: expected 0.0, got -4.0 (1 of 2 wrong)"
    run("replay", FAULTY, path=f"out/{result['evidence']}")
    (replayed,) = results_in(tmp_path / "replay")
    assert (replayed["message"], replayed["cts_verdict"]) == (result["message"], "mismatch")


@pytest.mark.slow
def test_diff_needs_a_whole_new_run_and_shared_results(run, command, tmp_path):
    for name in ("old", "cut"):
        run(name)
    cut_off(tmp_path / "cut", slice(0))
    run("other", path=write_cases(tmp_path / "other.yaml", SMALL))
    run("half", "simulated", "--shard=2/2")
    run("bad", FAULTY)
    pairs = "old cut", "old other", "old half", "cut bad", "half bad", "half half", "old bad"
    assert [command("diff", *pair.split()).code for pair in pairs] == [3, 3, 3, 3, 3, 0, 1]


@pytest.mark.parametrize("kept", [slice(1), slice(1, 2)], ids=["a failure", "a pass"])
@pytest.mark.slow
def test_only_failed_of_a_run_that_was_cut_off(run, command, tmp_path, kept):
    run("first", FAULTY)
    cut_off(tmp_path / "first", kept)
    done = command("run", "--only-failed=first", "--device=simulated", "--junit=j.xml")
    assert (done.code, "Incomplete" in done.text) == (3, True)
    assert ElementTree.parse(tmp_path / "j.xml").find(".//error") is not None


@pytest.mark.slow
def test_only_failed_of_a_case_that_is_gone(run, command, tmp_path):
    write_cases(tmp_path / "cases/more.yaml", SMALL)
    run("first", FAULTY)
    again = "run", "--only-failed=first", "--device=simulated"
    assert command(*again, "-k", "more").code == 0
    for name in ("more", "small"):
        write_cases(tmp_path / f"cases/{name}.yaml", SMALL.replace("broadcast", "renamed"))
        assert command(*again).code == 3


@pytest.mark.slow
def test_a_report_of_some_shards_is_incomplete(run, command, tmp_path):
    assert [run(f"s{n}", "simulated", f"--shard={n}/3").code for n in (1, 2, 3)] == [0, 0, 0]
    for shards in (["s1"], ["s1", "s3"], ["s1", "--markdown"]):
        done = command("report", *shards, "--junit=j.xml")
        assert (done.code, "shard 2 is missing" in done.text) == (3, True)
        assert ElementTree.parse(tmp_path / "j.xml").find(".//error") is not None
    assert command("report", "s1", "s2", "s3").code == 0

    write_cases(tmp_path / "cases/small.yaml", SMALL.replace("-40", "-41"))
    run("changed", "simulated", "--shard=3/3")
    done = command("report", "s1", "s2", "changed")
    assert (done.code, "Shards merge only where" in done.text) == (3, True)


@pytest.mark.parametrize("selection", [(), ("-k", "new"), ("--shard=1/2",)])
@pytest.mark.slow
def test_a_whole_id_in_a_baseline_excuses_no_other_case(run, tmp_path, selection):
    write_cases(tmp_path / "cases/new/small.yaml", SMALL)
    (tmp_path / "known.txt").write_text("mismatch small/broadcast\nfail gone\n[npu]\nfail *")
    done = run("out", FAULTY, "--baseline=known.txt", *selection)
    new = [r["id"] for r in results_in(tmp_path / "out") if r["evidence"] and not r["known"]]
    assert (done.code, new) == (1, ["new/small/broadcast"])
    assert all(line in done.text for line in ("fail gone (line 2)", "[npu] (line 3)"))
    assert "line 4" not in done.text


@pytest.mark.parametrize("workers", ["0", "2"])
@pytest.mark.slow
def test_pytest_minds_whole_ids_and_a_session_that_showed_nothing(command, tmp_path, workers):
    write_cases(tmp_path / "cases/new/small.yaml", SMALL)
    (tmp_path / "cases/new/run.json").write_text("{}")
    (tmp_path / "known.txt").write_text("mismatch small/broadcast\nfail gone\nskip abs")

    def tested(*options):
        plugin = f"--conformance-device={FAULTY}", "--conformance-baseline=known.txt"
        arguments = [sys.executable, "-m", "pytest", "-q", "-n", workers, *plugin, *options]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True)

    text = tested().stdout.decode()
    assert "FAILED cases/new/small.yaml::broadcast" in text
    assert "1 failed, 2 passed, 2 skipped, 1 xfailed" in text
    assert "matches 1 line of the baseline: fail gone (line 2)" in text
    assert tested("-k", "abs").returncode == 1
    assert b"FAILED cases/new/" in tested("cases/new/small.yaml", "cases/small.yaml").stdout


@pytest.mark.slow
def test_only_a_real_run_folder_is_left_out(run, command, tmp_path):
    write_cases(tmp_path / "cases/mine/t.yaml", SMALL)
    (tmp_path / "cases/mine/run.json").write_text('{"format_version": 3}')
    run("cases/out", FAULTY)
    ids = command("list", "cases").stdout.split()
    assert {each.rpartition("/")[0] for each in ids} == {"small", "mine/t"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--device=simulated", "--nnapi-library=/x.so"], "no --device is a phone"),
        (["--device", ""], "--device is empty"),
        (["--timeout=soon"], "Invalid value for"),
        (["missing.yaml"], "no such file"),
    ],
)
@pytest.mark.slow
def test_wrong_usage_shows_in_the_junit_file(run, command, tmp_path, options, message):
    (tmp_path / "j.xml").write_text("<testsuites/>")
    done = command("run", "cases", "--junit", "j.xml", *options)
    assert (done.code, message in done.text) == (2, True)
    assert message in ElementTree.parse(tmp_path / "j.xml").find(".//error").get("message")


def test_junit_overwrites_no_case_file(command, tmp_path):
    assert command("run", "--junit", "cases/small.yaml").code == 2
    assert "broadcast" in (tmp_path / "cases/small.yaml").read_text()


@pytest.mark.slow
def test_a_run_with_no_failure_is_no_excuse_for_wrong_usage_or_for_being_cut_off(
    run, command, tmp_path
):
    run("out")
    assert command("run", "--only-failed=out", "--device=").code == 2
    cut_off(tmp_path / "out", slice(1))
    assert command("reduce", "out").code == 3
    assert "may lack failures" in command("baseline", "out").text


@on_linux
@pytest.mark.parametrize(
    ("device", "rows"), [([], 24000), (["--device=simulated:element_index_16_bits"], 8000)]
)
@pytest.mark.slow
def test_running_out_of_memory_is_not_run(command, tmp_path, device, rows):
    """The result alone doesn't fit in 600 MiB, or with a device, the result with its bounds."""
    inputs = f"a: {{shape: [{rows}, 1]}}, b: {{shape: [8000]}}"
    entry = f"- {{name: large, op: ADD, inputs: {{{inputs}}}}}"
    write_cases(tmp_path / "cases/large.yaml", entry)
    options = "--out=out", "--mode=sync", "--jobs=1", *device
    done = command("run", "cases", *options, preexec_fn=limited("RLIMIT_AS", 600 * 2**20))
    assert (done.code, "3 pass, 1 not_run" in done.text) == (3, True)
    assert ("out of memory" in done.text, "mend the case" in done.text) == (True, False)
    assert (tmp_path / "out/index.html").exists()


def test_sigterm_while_the_report_is_written_loses_neither_file(command, tmp_path):
    # The signal comes from within, as no other way can time it.
    program = (
        "import os, signal, sys, conformance.cli\n"
        "def on(event, arguments):\n"
        "    if event == 'open' and str(arguments[0]).endswith('index.html.draft'):\n"
        "        os.kill(os.getpid(), signal.SIGTERM)\n"
        "sys.addaudithook(on)\n"
        "conformance.cli.main()"
    )
    arguments = [sys.executable, "-c", program, "run", "cases", "--out=out", "--junit=j.xml"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    assert subprocess.run(arguments, cwd=tmp_path, env=environment).returncode == 130
    assert (tmp_path / "out/index.html").read_text().rstrip().endswith("</html>")
    assert len(ElementTree.parse(tmp_path / "j.xml").findall(".//testcase")) == 3


@on_linux
@pytest.mark.slow
def test_reduce_on_a_full_disk_leaves_no_empty_file(run, command, tmp_path):
    write_cases(
        tmp_path / "t.yaml", "- {name: a, op: ELU, inputs: {x: {data: [-1]}}, params: {alpha: 2}}"
    )
    assert run("out", "simulated:elu_ignores_alpha", path="t.yaml").code == 1
    report = (tmp_path / "out/index.html").read_bytes()
    done = command("reduce", "out", preexec_fn=limited("RLIMIT_FSIZE", 0))
    assert (done.code, list(tmp_path.glob("out/reduced/*"))) == (3, [])
    assert (tmp_path / "out/index.html").read_bytes() == report


@pytest.mark.slow
def test_reduce_on_a_saved_file_with_no_case(run, command, tmp_path):
    run("out", FAULTY)
    next(tmp_path.glob("out/failures/*/case.yaml")).write_text("cases: []")
    done = command("reduce", "out")
    assert (done.code, "holds no case" in done.text) == (2, True)


@on_linux
@pytest.mark.slow
def test_a_path_that_the_locale_cannot_decode_resumes(run, command, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    write_cases(folder / "t.yaml", SMALL)
    (folder / "known.txt").write_text("fail broadcast")
    run(folder / "out", FAULTY, "--baseline", folder / "known.txt", path=folder / "t.yaml")
    cut_off(folder / "out", slice(0))
    assert command("run", "--resume", folder / "out").code == 0
    assert len(results_in(folder / "out")) == 3
    assert command("run", "--only-failed", folder / "out").code == 1
    assert command("report", folder / "out", folder / "out").code == 0
    assert "?" not in json.loads((folder / "out/run.json").read_text())["options"]["paths"][0]
