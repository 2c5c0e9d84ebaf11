"""What `check` is asked to do."""

from dataclasses import dataclass

from conformance.runner import RunOptions
from conformance.targets.protocol import Mode


@dataclass(frozen=True)
class CheckOptions:
    """`run` names the devices, the mode, the preference and the timeout."""

    run: RunOptions
    relaxed: bool = False

    @property
    def mode(self) -> Mode:
        return self.run.modes[0] if self.run.modes else Mode.SYNC
