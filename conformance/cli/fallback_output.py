"""Words what it costs that some of a model's layers fall back to the CPU."""

from collections.abc import Iterator

import numpy as np

from conformance.phrases import counted
from conformance.results.model_records import Fallback, Latency

MOST_SIZES = 6
ALIKE = 1.1
"""Times within this factor of each other count as the same."""


def cost_of(fallback: Fallback, *, names_signature: bool) -> Iterator[str]:
    """Yields a paragraph on a signature's partitions, and one on its latency if that was timed."""
    where = f" of {fallback.signature}" * names_signature
    if fallback.partitions:
        yield f"Partitions{where}: {_partitions(fallback)}"
    if fallback.latency:
        yield f"Latency{where}: {_latency(fallback.latency)} {fallback.latency.note}".strip()


def _partitions(fallback: Fallback) -> str:
    sizes = [len(each) for each in fallback.partitions]
    if len(sizes) == 1:
        return f"1, of {counted(sizes[0], 'layer')}."
    listed = f"{', '.join(f'{each:,}' for each in sizes[:-1])} and {sizes[-1]:,}"
    if len(sizes) > MOST_SIZES:
        listed = f"{min(sizes):,} to {max(sizes):,}" if len({*sizes}) > 1 else f"{sizes[0]:,}"
    sentence = f"{len(sizes):,}, of {listed} {'layer' if max(sizes) == 1 else 'layers'}."
    first = fallback.reasons[0] if fallback.reasons[1:] else None
    if first and first.partitions_without < len(sizes):
        sentence += f" Without the first reason above, there would be {first.partitions_without:,}."
    return sentence


def _latency(latency: Latency) -> str:
    ours, theirs = latency.on_target, latency.on_cpu
    sides = ((ours, "the target"), (theirs, f"the CPU ({latency.cpu})"))
    times = [f"{_brief(time)} ms on {side}" for time, side in sides if time is not None]
    if not (ours and theirs):
        return f"{times[0]}, as a median after warming up." if times else "unknown."
    ratio = max(ours / theirs, theirs / ours)
    pace = f"{_brief(ratio, 2)} times as {'fast' if ours < theirs else 'slow'}"
    pace = pace if ratio > ALIKE else "about as fast"
    return f"{' and '.join(times)}, as medians after warming up. The target is {pace}."


def _brief(number: float, digits: int = 3) -> str:
    return np.format_float_positional(number, digits, fractional=False, trim="-")
