"""Defines `Step`, which is one node of a TFLite model at the moment when it runs."""

from enum import Enum, auto
from typing import NamedTuple

from conformance.formats.tflite.flatbuffer import Node


class Role(Enum):
    PLAIN = auto()
    SETUP = auto()  # A CALL_ONCE that has nothing left to do.
    WHOLE_COMPOSITE = auto()  # It repeats the steps before it, as one node.
    CONTROL = auto()  # An IF or a WHILE itself, which copies any inputs to its outputs.
    REST_OF_LOOP = auto()  # A WHILE that does the turns that aren't listed.


class Step(NamedTuple):
    """A Step is a node that runs. Its other fields are those of its `Layer`."""

    node: Node
    name: str
    number: str
    position: int
    composite: str = ""
    iteration: int = 0
    role: Role = Role.PLAIN
