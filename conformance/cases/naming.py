"""Names for tensors, cases and files, from text that may hold anything."""

import re
from collections import Counter

LONGEST_NAME = 80
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def tensor_name(text: str) -> str:
    """The end of a long name is what tells it from its neighbours."""
    return re.sub(r"[^\w./:-]+", "_", text)[-LONGEST_NAME:] or "tensor"


def file_name(text: str) -> str:
    """One part of a path, which every system takes and none hides."""
    name = re.sub(r"[^\w.+-]+", "_", text).encode()[: 2 * LONGEST_NAME].decode(errors="ignore")
    name = name.lstrip(".-").rstrip(".") or "unnamed"
    return f"_{name}" if RESERVED_ON_WINDOWS.match(name) else name


class Names:
    """Hands out each name once. For files, letter case tells no two apart."""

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
