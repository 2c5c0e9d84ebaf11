"""AOSP's CTS vectors, and models that Google's CPU runtime has answered or refused."""

import subprocess
import sys

import pytest

from tests.support import conformance, shared


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("cts/*/*.xz", 9374),
        ("runtime/valid*.xz", 1999),
        ("runtime/runtime_faults*.xz", 33),
        ("runtime/invalid*.xz", 800),
    ],
)
@pytest.mark.slow
def test_the_reference_agrees(tmp_path, pattern, count):
    converter, vectors = shared("tools/vectors_to_yaml.py"), shared("data").glob(pattern)
    subprocess.run([sys.executable, converter, tmp_path / "cases", *vectors], check=True)
    done = conformance("run", tmp_path / "cases", "--out", tmp_path / "out")
    assert done.text.startswith(f"reference: {count} pass\n")
