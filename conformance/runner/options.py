"""Defines what a run is asked to do. run.json keeps it, so that the run can be resumed."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self
from urllib.parse import unquote_to_bytes

from pydantic import TypeAdapter, ValidationError

from conformance import limits
from conformance.cases import Selection
from conformance.choices import DEFAULT_TIMEOUT, LOCAL, LiteRtOptions, Mode, Preference, Transport
from conformance.errors import UsageError
from conformance.evaluate import Settings
from conformance.phrases import one_of
from conformance.results import Run
from conformance.targets.protocol import Target

if TYPE_CHECKING:
    from conformance.targets.open import DeviceOptions

ON_HOST = ("simulated", "litert")
"""The kinds of `--device` that need no shim."""
LEAST_EXPLAIN_SECONDS = 120
MOST_TIMED = 100_000
_PATH_OPTIONS = ("paths", "baseline", "only_failed", "litert", "delegates")
WITHOUT_LIBRARIES = {"nnapi_library": None, "litert": (), "delegates": (), "delegate_options": ()}
"""These options, here with their defaults, apply only to a phone or to `local`."""


@dataclass(frozen=True)
class RunOptions:
    """RunOptions hold the options of a run. With no `modes`, a sample runs in the other modes."""

    paths: Sequence[str] = ()
    devices: Sequence[str] = ()
    accelerators: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    modes: Sequence[Mode] = ()
    preference: Preference | None = None
    tolerance: Literal["bounds", "cts"] | None = None
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    time: int | None = None
    minutes: float | None = None
    explain: bool = True
    explain_minutes: float | None = None
    jobs: int = 1
    shard: tuple[int, int] | None = None
    baseline: str | None = None
    only_failed: str | None = None
    label: str = ""
    transport: Transport = Transport.AUTO
    nnapi_library: str | None = None
    litert: Sequence[str] = ()
    delegates: Sequence[str] = ()
    delegate_options: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 10**6:
            raise UsageError("--timeout must be above 0, and at most 1,000,000 seconds")
        if self.time is not None and not 1 <= self.time <= MOST_TIMED:
            raise UsageError(f"--time takes a number of executions from 1 to {MOST_TIMED:,}")
        if self.minutes is not None and not self.minutes > 0:
            raise UsageError("--minutes must be above 0")
        if self.explain_minutes is not None and not 0 <= self.explain_minutes < math.inf:
            raise UsageError("--explain-minutes must be a number, 0 or more")
        if self.shard and not 1 <= self.shard[0] <= self.shard[1]:
            raise UsageError("--shard I/N counts from 1 to N, as in --shard 1/4")
        if not self.label.isprintable():
            raise UsageError(f"{self.label!a} holds a character that no such name has")
        _check_names(self)
        _check_libraries(self)
        limits.check_settings()

    @classmethod
    def of(cls, run: Run, **changes: Any) -> Self:
        """Returns a stored run's options. Its accelerators and libraries stay with its devices."""
        stored, targets = dict(run.header.options), list(run.header.targets)
        if (devices := changes.get("devices")) and list(devices) != stored.get("devices"):
            targets = [target for target in targets if target.device in devices]
            kept = {target.accelerator for target in targets}
            stored["accelerators"] = [n for n in stored.get("accelerators", ()) if n in kept]
        if not any(target.kind.is_on_phone for target in targets):
            stored |= WITHOUT_LIBRARIES
        try:
            options = TypeAdapter(cls).validate_python(stored | _with_paths(changes, _path_as_text))
        except ValidationError:
            raise UsageError(f"the options in {run.folder}'s run.json are damaged") from None
        paths = {key: getattr(options, key) for key in _PATH_OPTIONS}
        return replace(options, **_with_paths(paths, _path_from_text))

    def stored(self) -> dict[str, Any]:
        """Returns the options for run.json, with absolute paths, so that it resumes anywhere."""

        def absolute(path: str) -> str:
            is_in_archive = path in self.delegates and not Path(path).exists()
            return path if is_in_archive else _path_as_text(str(Path(path).absolute()))

        return _with_paths(asdict(self), absolute)

    @property
    def settings(self) -> Settings:
        return Settings(self.timeout, self.preference, self.tolerance, self.time or 0)

    def explain_seconds(self, case_seconds: float, seconds_left: float = math.inf) -> float:
        """Returns the time for experiments, given what the cases took and what the run has left."""
        if not self.explain:
            return 0
        if self.explain_minutes is not None:
            return 60 * self.explain_minutes
        return min(max(case_seconds, LEAST_EXPLAIN_SECONDS), seconds_left)

    def open_targets(
        self, left_out: dict[str, str] | None = None
    ) -> AbstractContextManager[Sequence[Target]]:
        """Opens the targets of the devices. `left_out` is as in `targets.open.open_targets`."""
        if not self.devices:
            return nullcontext(())
        from conformance.targets.open import open_targets  # A host-only run starts sooner without.

        return open_targets(self.devices, self.device_options, left_out)

    @property
    def device_options(self) -> "DeviceOptions":
        from conformance.targets.open import DeviceOptions

        litert = LiteRtOptions(self.litert, self.delegates, self.delegate_options)
        return DeviceOptions(self.accelerators, self.transport, self.nnapi_library, litert)


def _check_names(options: RunOptions) -> None:
    """Raises UsageError for a name that can't be meant."""
    names = {
        "--device": options.devices,
        "--accelerator": options.accelerators,
        "--nnapi-library": [] if options.nnapi_library is None else [options.nnapi_library],
        "--delegate-option": options.delegate_options,
    }
    paths = {"--litert": options.litert, "--delegate": options.delegates}
    for flag, given in (names | paths).items():
        for name in given:
            if flag in names and not name.isprintable():
                raise UsageError(f"{name!a} holds a character that no such name has")
            if not name.strip():
                raise UsageError(f"{flag} is empty; is it a shell variable that isn't set?")
    for option in options.delegate_options:
        if "=" not in option or not option.partition("=")[0].strip():
            raise UsageError(f"--delegate-option takes KEY=VALUE, not {option!r}")


def _check_libraries(options: RunOptions) -> None:
    """Raises UsageError for an option that would be ignored, or for one that is missing."""
    kinds = [each.partition(":")[0].lower() for each in options.devices]
    if not kinds and (options.accelerators or options.nnapi_library):
        raise UsageError("--accelerator and --nnapi-library need a --device")
    if not kinds and options.time:
        raise UsageError("--time needs a --device, as the reference isn't timed")
    if (options.delegates or options.delegate_options) and not options.litert:
        raise UsageError("--delegate and --delegate-option need LiteRT itself; add --litert PATH")
    if all(kind in ON_HOST for kind in kinds):
        if options.nnapi_library:
            raise UsageError("--nnapi-library needs a phone or `local`, and no --device is a phone")
        if options.litert:
            raise UsageError("--litert needs a phone or `local` as its --device")
    if LOCAL in map(str.lower, options.devices) and not (options.litert or options.nnapi_library):
        raise UsageError("--device local needs a runtime; add --litert or --nnapi-library")


def _with_paths(options: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    changed = dict(options)
    for key in _PATH_OPTIONS:
        if value := options.get(key):
            changed[key] = change(value) if isinstance(value, str) else [*map(change, value)]
    return changed


def _path_as_text(path: str) -> str:
    """JSON can't hold bytes that the locale doesn't decode, so such a path becomes a file URI."""
    return path if path.isprintable() else Path(path).absolute().as_uri()


def _path_from_text(text: str) -> str:
    if not text.startswith("file://"):
        return text
    return os.fsdecode(unquote_to_bytes(text.removeprefix("file://")))


def modes_named(names: Iterable[str]) -> tuple[Mode, ...]:
    """Returns the modes of these names, which may be in any letter case, or `all`."""
    wanted = {name.lower() for name in names}
    for unknown in sorted(wanted - {*Mode, "all"}):
        raise UsageError(f"a mode is {one_of([*Mode, 'all'])}, not {unknown!r}")
    return tuple(mode for mode in Mode if mode in wanted or "all" in wanted)
