"""Defines what an operation's rule raises when it is broken, or can't be checked yet."""

from collections.abc import Sequence

from conformance.errors import ConformanceError
from conformance.model import OperandType, Shape


class InvalidModelError(ConformanceError):
    """Raised when a model breaks one of NNAPI's rules. The attributes say where, if known."""

    def __init__(
        self, message: str, *, slot: str = "", operand: str = "", shape: Shape = ()
    ) -> None:
        super().__init__(message)
        self.shape = shape
        """This is the shape that the slot must have, if the broken rule is about that."""
        self.slot = slot
        self.operand = operand
        self.operation: int | None = None
        self.graph: str | None = None


class WrongTypeError(InvalidModelError):
    """Raised when the input or output at `position` has none of the `allowed` types."""

    position = 0
    allowed: Sequence[OperandType] = ()


class NotKnownYet(Exception):
    """Raised when a rule reads a shape or value that only computing gives. It is retried then."""
