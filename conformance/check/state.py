"""Finds the outputs that an app passes to the inputs of its next call, as a recurrent state."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conformance.errors import UsageError
from conformance.formats.signature import Port, Signature
from conformance.model import Array

NONE = "none"
STATE_NAME = re.compile(r"state|cache|past|hidden|memory|cell|(^|_)([hc]|r\d)[\dio]?($|_)", re.I)
SIDE_WORDS = re.compile(
    r"past_key_values|(?<![a-z])(in(put)?|out(put)?|new|next|prev(ious)?|past|present|updated|"
    r"init(ial)?|final)(?![a-z])|(?<=state)n$|(?<=^[hc])[n0]$|(?<=^r\d)[io]$"
)
"""These words tell a state's input from its output."""


class Link(NamedTuple):
    """A Link passes the output at a `position` of one call to an input of the next."""

    position: int
    output: Port
    input: Port

    def passed(self, value: Array) -> Array:
        """Returns an output's value in the input's quantization."""
        source, target = self.output, self.input
        if not (source.scale and target.scale):
            return value
        steps = np.round((value - float(source.zero_point)) * source.scale / target.scale)
        ends = np.iinfo(target.dtype)
        return np.asarray(np.clip(steps + target.zero_point, ends.min, ends.max), target.dtype)


def find_links(texts: Sequence[str], signatures: Sequence[Signature]) -> list[list[Link]]:
    """Returns each signature's links: those that `--state` names, or else those that seem meant."""
    if not texts:
        return list(map(_guessed, signatures))
    found: list[list[Link]] = [[] for _ in signatures]
    for text in (each for each in dict.fromkeys(texts) if each.lower() != NONE):
        named = [(at, it) for at, each in enumerate(signatures) for it in _named(text, each)]
        if not named:
            outputs = ", ".join({it.name: 0 for each in signatures for it in each.outputs})
            inputs = ", ".join({it.name: 0 for each in signatures for it in each.inputs})
            raise UsageError(
                f"--state takes OUTPUT=INPUT or {NONE}, not {text!r}. "
                f"The model's outputs are {outputs}, and its inputs are {inputs}."
            )
        for at, link in named:
            if not _fits(link):
                sides = (f"{it.name} is {it.declaration}" for it in (link.output, link.input))
                raise UsageError(f"--state {text} can't be passed: {', but '.join(sides)}")
            found[at].append(link)
    return found


def _links(signature: Signature) -> Iterator[Link]:
    for position, output in enumerate(signature.outputs):
        yield from (Link(position, output, each) for each in signature.inputs)


def _named(text: str, signature: Signature) -> Iterator[Link]:
    for link in _links(signature):
        outputs, inputs = ({it.name, it.tensor} for it in (link.output, link.input))
        if any(text == f"{output}={each}" for output in outputs for each in inputs):
            yield link


def _fits(link: Link) -> bool:
    ours, theirs = link.output.dimensions, link.input.dimensions
    if link.output.dtype not in (link.input.dtype, object):
        return False
    if ours is None or theirs is None:
        return True
    pairs = zip(ours, theirs, strict=False)
    is_alike = all(a == b or isinstance(a, str) or isinstance(b, str) for a, b in pairs)
    return is_alike and len(ours) == len(theirs)


def _stem(port: Port) -> str:
    return re.sub(r"[\W_]+", "", SIDE_WORDS.sub("", port.name.lower()))


def _guessed(signature: Signature) -> list[Link]:
    """Links ports that are named as one state, or that alone have their type and shape.

    The first input is linked only by its name, and some input and output must be left over.
    """
    inputs, outputs = signature.inputs, signature.outputs
    found: dict[str, Link] = {}
    for link in filter(_fits, _links(signature)):
        if STATE_NAME.search(link.input.name) and _stem(link.input) == _stem(link.output):
            found.setdefault(link.input.name, link)
    for link in _links(signature) if not found else ():
        wanted = link.input.declaration
        alike = [port for port in (*inputs, *outputs) if port.declaration == wanted]
        is_real = link.input.dtype.kind == "f" or link.input.scale
        if is_real and alike == [link.input, link.output] and link.input != inputs[0]:
            found[link.input.name] = link
    return list(found.values()) if len(found) < min(len(inputs), len(outputs)) else []
