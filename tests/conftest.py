import os
import signal
import tempfile

import pytest
from hypothesis import settings

from conformance import api

pytest_plugins = ["tests.phone.fixtures"]

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")

# Lavapipe spends a third of its time on optimizing shaders that run once.
os.environ["GALLIVM_PERF"] = "nopt"

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Gives the tests a cache of their own. xdist's workers inherit it."""
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory(prefix="test-cache-")
        config.add_cleanup(folder.cleanup)
        os.environ["CONFORMANCE_CACHE_HOME"] = folder.name


@pytest.fixture(autouse=True)
def no_cache_for_patched_code(request):
    """The cache knows the code by its files, so it wouldn't notice a patch."""
    if "monkeypatch" in request.fixturenames:
        request.getfixturevalue("monkeypatch").setenv("CONFORMANCE_MAX_CACHE_BYTES", "0")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow the tests that need the stand-in phone, a browser or a GPU."""
    for item in items:
        if {"shims", "browser", "firefox", "gpus"} & set(item.fixturenames):
            item.add_marker("slow")
        if item.path.parent.name == "report":  # One worker then makes their browser and their runs.
            item.add_marker(pytest.mark.xdist_group("report"))


# Experiments on a run's failures take seconds, so a test that wants them passes explain=True.
api.run.__kwdefaults__["explain"] = False
