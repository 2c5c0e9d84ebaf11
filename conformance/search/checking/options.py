"""What `check` is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from conformance.runner import RunOptions
from conformance.targets.protocol import Mode, Preference


@dataclass(frozen=True)
class CheckOptions:
    """`inputs` has a .npy file by the input's name. `run` names the devices, seed and timeout."""

    model: str
    run: RunOptions
    inputs: Mapping[str, str] = field(default_factory=dict)
    relaxed: bool = False
    preference: Preference | None = None

    @property
    def mode(self) -> Mode:
        return self.run.modes[0] if self.run.modes else Mode.SYNC
