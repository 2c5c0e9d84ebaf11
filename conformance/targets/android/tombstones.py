"""What Android's crash handler wrote to logcat about the shim, or about a vendor's service."""

import re
from typing import NamedTuple

# $since is in seconds. `timeout` is for a phone whose logd is down.
COMMAND = (
    "timeout 10 logcat -b crash -v threadtime -t $since -s libc:F DEBUG:F 2>&1 | tail -c 200000"
)
_MAX_COUNT, _MAX_CHARACTERS = 5, 8192  # The signal and the backtrace come first.
_VENDORS = ("/vendor/", "/odm/")


class Tombstone(NamedTuple):
    program: str
    text: str
    is_of_the_shim: bool

    @property
    def is_of_a_service(self) -> bool:
        """Whether its program is an NNAPI service, of whichever accelerator."""
        return self.program.startswith("/") and "neuralnetworks" in self.program


def read_tombstones(log: str, folder: str) -> list[Tombstone]:
    """Gives the last of each program, so that a crash loop crowds out no other.

    It leaves out apps, which are nobody's business, and the shims of other runs.
    """
    last = {
        found[1]: Tombstone(found[1], text.strip()[:_MAX_CHARACTERS], found[1].startswith(folder))
        for text in _split(log)
        if (found := re.search(r">>> (.{1,500}?) <<<", text))
    }
    return [
        each
        for each in last.values()
        if each.is_of_the_shim or each.is_of_a_service or each.program.startswith(_VENDORS)
    ][-_MAX_COUNT:]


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
