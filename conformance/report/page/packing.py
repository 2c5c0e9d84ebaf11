"""Packs data into the elements of a page, as reports/viewer/scripts/data.js reads them."""

import base64
import json
import zlib
from array import array
from collections.abc import Hashable, Iterable


def block(name: str, content: object) -> bytes:
    """Packs data as compressed JSON."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    return raw_block(name, zlib.compress(text.encode()))


def raw_block(name: str, content: bytes) -> bytes:
    """Packs bytes as they are. Base64 has no "<", so no text can end the element early."""
    packed = base64.b64encode(content)
    return b'<script type="text/plain" id="data-%b">%b</script>\n' % (name.encode(), packed)


class Column:
    """A Column of the table of results keeps each distinct value once, and a code for each row."""

    def __init__(self, values: Iterable[Hashable] = ()) -> None:
        self._values: dict[Hashable, int] = {}
        self._codes = array("I")
        for value in values:
            self.append(value)

    def append(self, value: Hashable) -> None:
        self._codes.append(self._values.setdefault(value, len(self._values)))

    def packed(self, name: str) -> bytes:
        """Packs the column. If all its rows have one value, their number stands for the codes."""
        codes = self._codes.tolist() if len(self._values) > 1 else len(self._codes)
        return block(f"column-{name}", {"values": list(self._values), "codes": codes})


def clipped(text: str, longest: int) -> str:
    """Shortens a text to its start and its end, where a log tells what happened."""
    if len(text) <= longest:
        return text
    cut = f"\n[… {len(text) - longest:,} characters left out …]\n"
    return text[: longest // 2] + cut + text[-longest // 2 :]
