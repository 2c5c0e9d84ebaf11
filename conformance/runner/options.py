"""What a run is asked to do. run.json keeps it, so that the run can be resumed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import TypeAdapter, ValidationError

from conformance import limits
from conformance.cases import Selection
from conformance.errors import UsageError
from conformance.phrases import one_of
from conformance.results import Run
from conformance.targets.protocol import Mode, Preference

DEFAULT_TIMEOUT = 60


@dataclass(frozen=True)
class RunOptions:
    """With no `modes`, every case runs in sync and a sample in each other mode."""

    paths: Sequence[str] = ()
    devices: Sequence[str] = ()
    accelerators: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    modes: Sequence[Mode] = ()
    preference: Preference | None = None
    tolerance: Literal["bounds", "cts"] | None = None
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    minutes: float | None = None
    jobs: int = 1
    shard: tuple[int, int] | None = None
    baseline: str | None = None
    only_failed: str | None = None
    label: str = ""
    transport: Literal["auto", "server", "direct"] = "auto"
    nnapi_library: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 10**6:
            raise UsageError("--timeout must be above 0, and at most 1,000,000 seconds")
        if self.minutes is not None and not self.minutes > 0:
            raise UsageError("--minutes must be above 0")
        if self.shard and not 1 <= self.shard[0] <= self.shard[1]:
            raise UsageError("--shard I/N counts from 1 to N, as in --shard 1/4")
        for name in (*self.devices, *self.accelerators, self.nnapi_library or "", self.label):
            if not name.isprintable():
                raise UsageError(f"{name!a} holds a character that no such name has")
        limits.check_settings()
        if not self.devices and (self.accelerators or self.nnapi_library):
            raise UsageError("--accelerator and --nnapi-library need a --device")

    @classmethod
    def of(cls, run: Run, **changes: Any) -> Self:
        """Those of a stored run. Its accelerators and its library hold for its own devices only."""
        stored = run.header.options
        if (devices := changes.get("devices")) and list(devices) != stored.get("devices"):
            kept = {t.accelerator for t in run.header.targets if t.device in devices}
            named = [name for name in stored.get("accelerators", ()) if name in kept]
            library = stored.get("nnapi_library") if kept else None
            stored = stored | {"accelerators": named, "nnapi_library": library}
        try:
            return TypeAdapter(cls).validate_python(stored | changes)
        except ValidationError:
            raise UsageError(f"the options in {run.folder}'s run.json are damaged") from None

    @property
    def reference_timeout(self) -> float:
        """A short limit for a driver mustn't fail the reference, which is slower."""
        return max(self.timeout, DEFAULT_TIMEOUT) if self.devices else self.timeout


def modes_named(names: Iterable[str]) -> tuple[Mode, ...]:
    """In any letter case, or `all`."""
    wanted = {name.lower() for name in names}
    for unknown in sorted(wanted - {*Mode, "all"}):
        raise UsageError(f"a mode is {one_of([*Mode, 'all'])}, not {unknown!r}")
    return tuple(mode for mode in Mode if mode in wanted or "all" in wanted)
