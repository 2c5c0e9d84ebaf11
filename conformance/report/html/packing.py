"""How data travels in the page: as compressed blocks, which the viewer opens when it needs them."""

import base64
import json
import zlib
from array import array
from collections import defaultdict
from collections.abc import Hashable

from conformance.judge import Difference


def block(name: str, content: object) -> bytes:
    """Base64 has no "<", so no text can end the element that holds it."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    packed = base64.b64encode(zlib.compress(text.encode()))
    return b'<script type="text/plain" id="data-%b">%b</script>\n' % (name.encode(), packed)


def clipped(text: str, longest: int) -> str:
    """Its start and its end, which is where a log tells what happened."""
    if len(text) <= longest:
        return text
    cut = f"\n[… {len(text) - longest:,} characters left out …]\n"
    return text[: longest // 2] + cut + text[-longest // 2 :]


def difference_of(difference: Difference, most: int | None = None) -> dict[str, object]:
    """Where there are more elements than `most`, the worst and the next wrong ones stay."""
    elements, worst = difference.elements, difference.worst
    if worst and most and len(elements) > most:
        elements = (worst, *(each for each in elements if each.wrong and each != worst))[:most]
    return vars(difference) | {
        "worst": worst and worst.index,
        "elements": [(e.index, e.expected, e.actual, e.allowed, e.wrong) for e in elements],
    }


class Table:
    """Rows, held as columns. A column keeps each distinct value once, and a code for each row."""

    def __init__(self, *names: str) -> None:
        self.size = 0
        self._values: dict[str, dict[Hashable, int]] = {name: {} for name in names}
        self._codes: dict[str, array[int]] = defaultdict(lambda: array("I"))

    def add(self, **row: Hashable) -> None:
        for name, values in self._values.items():
            self._codes[name].append(values.setdefault(row[name], len(values)))
        self.size += 1

    def blocks(self) -> list[bytes]:
        return [
            block(f"column-{name}", {"values": list(values), "codes": self._codes[name].tolist()})
            for name, values in self._values.items()
        ]
