"""Helpers for tests that need something from outside the checkout."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def unavailable(reason):
    """Skip for want of a tool. CI must have every tool, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(relative):
    """A path in the optional folder of outside test material, beside the checkout."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"the outside test material ../shared/{relative} is absent")
    return path
