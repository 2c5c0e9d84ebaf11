"""How a rule says no, and how it says "too early to tell"."""

from conformance.errors import ConformanceError
from conformance.model import Shape


class InvalidModelError(ConformanceError):
    """A model breaks one of NNAPI's rules. The attributes say where, as far as that is known."""

    def __init__(
        self, message: str, *, slot: str = "", operand: str = "", shape: Shape = ()
    ) -> None:
        super().__init__(message)
        self.shape = shape
        """The one that the slot must have, where the rule is that."""
        self.slot = slot
        self.operand = operand
        self.operation: int | None = None
        self.graph: str | None = None


class NotKnownYet(Exception):
    """A rule read a shape or a value that only computing will give. It is asked again then."""
