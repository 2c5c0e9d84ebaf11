import signal

import pytest
from hypothesis import settings

from conformance import api

pytest_plugins = ["tests.phone.fixtures"]

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow the tests that need the stand-in phone, a browser or a GPU."""
    for item in items:
        if {"shims", "browser", "firefox", "gpus"} & set(item.fixturenames):
            item.add_marker("slow")


# Experiments on a run's failures take seconds, so a test that wants them passes explain=True.
api.run.__kwdefaults__["explain"] = False
