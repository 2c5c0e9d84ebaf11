"""Plays the nightly job of docs/ci.md, with that page's own commands, on the stand-in phone."""

import re
import shlex
import sys

import pytest

from tests.phone.config import SERIAL, Plant
from tests.support import ROOT, command, write_cases

PAGE = (ROOT / "docs/ci.md").read_text()
WALK = PAGE.partition("## A nightly job")[2].partition("\n## ")[0]
FIRST_NIGHT, EACH_NIGHT, ACCEPT = re.findall(r"```sh\n(.*?)```", WALK, re.DOTALL)
FIRST_LINES = re.findall(r"^\| .* \| is (green|red) \| `(.*)` \|$", WALK, re.MULTILINE)

CONFORMANCE = f"""conformance() {{
  [ "$1" = run ] && set -- "$@" --jobs 1 --no-explain
  {shlex.quote(sys.executable)} -m conformance "$@"
}}
"""
KNOWN_FAULT = Plant("wrong", "NEG")
USUAL = KNOWN_FAULT, Plant("slow", seconds=0.005)


def write_four_cases(folder, op, inputs="{a: {shape: [$n]}, b: {shape: [$n]}}"):
    entry = f"- {{name: sizes, op: {op}, matrix: {{n: [2, 3, 4, 5]}}, inputs: {inputs}}}"
    write_cases(folder / f"cases/{op.lower()}.yaml", entry)


@pytest.mark.slow
def test_five_nights(start_phone, tmp_path):
    def play(script, phone, build):
        script = f"cd {shlex.quote(str(tmp_path))}\n{CONFORMANCE}{script}"
        done = phone.run("sh", "-c", script, SERIAL=SERIAL, BUILD=build)
        assert "Traceback" not in done.stderr, done.stderr
        return done.returncode, done.stdout.splitlines()

    for op in ("ADD", "MUL"):
        write_four_cases(tmp_path, op)
    write_four_cases(tmp_path, "NEG", "{x: {shape: [$n]}}")
    usual = start_phone(plants=USUAL)
    assert play(FIRST_NIGHT, usual, "0")[0] == 0
    nights = [play(EACH_NIGHT, usual, "1")]
    write_four_cases(tmp_path, "SUB")
    nights.append(play(EACH_NIGHT, usual, "2"))
    worse = {
        "3": {"plants": (*USUAL, Plant("wrong", "ADD"))},
        "4": {"plants": USUAL, "declines": ("ADD",)},
        "5": {"plants": (*USUAL, Plant("slow", "MUL", seconds=0.012))},
    }
    nights += [play(EACH_NIGHT, start_phone(**config), build) for build, config in worse.items()]

    assert [code for code, _ in nights] == [0, 0, 1, 1, 1], nights
    assert [("red" if code else "green", lines[0]) for code, lines in nights] == FIRST_LINES
    causes = "ADD is wrong in every case", "ADD is no longer accelerated", "MUL takes"
    for cause, (_, lines) in zip(causes, nights[2:], strict=True):
        assert lines[3].startswith(f"  {cause}"), lines
    assert (tmp_path / "accepted").resolve().name == "2"

    assert play(ACCEPT, usual, "3")[0] == 0
    assert "\nmismatch add/sizes[n=2]\n" in (tmp_path / "known.txt").read_text()
    assert command("diff", tmp_path / "accepted", tmp_path / "runs/3").code == 0
