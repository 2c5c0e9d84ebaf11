"""Makes safe and unique names for tensors, cases and files from arbitrary text."""

import re
from collections import Counter

LONGEST_NAME = 80
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def tensor_name(text: str) -> str:
    """Cleans a tensor's name. A long one keeps its end, where names usually differ."""
    return re.sub(r"[^\w./:-]+", "_", text)[-LONGEST_NAME:] or "tensor"


def file_name(text: str) -> str:
    """Returns one part of a path that every system accepts and none hides."""
    name = re.sub(r"[^\w.+-]+", "_", text).encode()[: 2 * LONGEST_NAME].decode(errors="ignore")
    name = name.lstrip(".-").rstrip(".") or "unnamed"
    return f"_{name}" if RESERVED_ON_WINDOWS.match(name) else name


class Names:
    """Hands out each name once, by numbering repeats. For files, it ignores letter case."""

    def __init__(self, *, for_files: bool = False) -> None:
        self._key = str.casefold if for_files else str
        self._uses: Counter[str] = Counter()

    def unique(self, wanted: str) -> str:
        name = wanted
        while self._uses[self._key(name)]:
            self._uses[self._key(wanted)] += 1
            name = f"{wanted}_{self._uses[self._key(wanted)]}"
        self._uses[self._key(name)] = 1
        return name
