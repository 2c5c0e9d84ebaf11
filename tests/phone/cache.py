"""Manages the git-ignored folder for what the stand-in downloads and builds."""

import shutil
from contextlib import contextmanager

from tests.support import ROOT

CACHE = ROOT / ".cache" / "phone"


class StandInError(Exception):
    """This machine can't have a stand-in phone. The message says why."""


@contextmanager
def exclusively():
    """Keeps out other test processes, such as pytest-xdist's workers."""
    import fcntl  # Not on Windows, where the fixtures must still import.

    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name, fill):
    """Returns a folder that `fill` makes once. It appears only when it is complete."""
    folder, draft = CACHE / name, CACHE / f"{name}.draft"
    with exclusively():
        if not folder.exists():
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            fill(draft)
            draft.rename(folder)
    return folder
