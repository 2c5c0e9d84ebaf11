"""What Android's crash handler wrote to logcat about the shim, or about a vendor's service."""

import re
from typing import NamedTuple

# $since is in seconds. `timeout` is for a phone whose logd is down.
COMMAND = (
    "timeout 10 logcat -b crash -v threadtime -t $since -s libc:F DEBUG:F 2>&1 | tail -c 200000"
)
_MAX_COUNT, _MAX_CHARACTERS = 3, 8192  # The signal and the backtrace come first.
_VENDORS = ("/vendor/", "/odm/")


class Tombstone(NamedTuple):
    program: str
    text: str

    @property
    def is_of_a_driver(self) -> bool:
        return "neuralnetworks" in self.program


def read_tombstones(log: str, folder: str) -> list[Tombstone]:
    """Leaves out apps, which are nobody's business, and the shims of other runs."""
    every = [
        Tombstone(program[1], text.strip()[:_MAX_CHARACTERS])
        for text in _split(log)
        if (program := re.search(r">>> (.{1,500}?) <<<", text))
    ]
    ours = [t for t in every if t.is_of_a_driver or t.program.startswith((folder, *_VENDORS))]
    return ours[-_MAX_COUNT:]


def _split(log: str) -> list[str]:
    """The dying process writes "Fatal signal", if it can, and the handler begins with stars."""
    reports: list[list[str]] = [[]]
    has_stars = False
    for line in log.splitlines():
        is_stars = "*** *** ***" in line
        if ": Fatal signal " in line or (is_stars and has_stars):
            reports.append([])
            has_stars = False
        has_stars |= is_stars
        reports[-1].append(line)
    return ["\n".join(lines) for lines in reports]
