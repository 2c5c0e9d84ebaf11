"""Defines what a run is asked to do. run.json keeps it, so that the run can be resumed."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import unquote_to_bytes

from pydantic import TypeAdapter, ValidationError

from conformance import limits
from conformance.cases import Selection
from conformance.choices import DEFAULT_TIMEOUT, Mode, Preference, Transport
from conformance.errors import UsageError
from conformance.evaluate import Settings
from conformance.phrases import one_of
from conformance.results import Run
from conformance.targets.protocol import Target

ON_HOST = ("simulated", "litert")
"""The kinds of `--device` that are no phone."""
_PATH_OPTIONS = ("paths", "baseline", "only_failed")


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
    minutes: float | None = None
    jobs: int = 1
    shard: tuple[int, int] | None = None
    baseline: str | None = None
    only_failed: str | None = None
    label: str = ""
    transport: Transport = Transport.AUTO
    nnapi_library: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 10**6:
            raise UsageError("--timeout must be above 0, and at most 1,000,000 seconds")
        if self.minutes is not None and not self.minutes > 0:
            raise UsageError("--minutes must be above 0")
        if self.shard and not 1 <= self.shard[0] <= self.shard[1]:
            raise UsageError("--shard I/N counts from 1 to N, as in --shard 1/4")
        if not self.label.isprintable():
            raise UsageError(f"{self.label!a} holds a character that no such name has")
        check_device_options(self.devices, self.accelerators, self.nnapi_library)
        limits.check_settings()

    @classmethod
    def of(cls, run: Run, **changes: Any) -> Self:
        """Returns a stored run's options. Its accelerators and library stay with its devices."""
        stored, targets = dict(run.header.options), list(run.header.targets)
        if (devices := changes.get("devices")) and list(devices) != stored.get("devices"):
            targets = [target for target in targets if target.device in devices]
            kept = {target.accelerator for target in targets}
            stored["accelerators"] = [n for n in stored.get("accelerators", ()) if n in kept]
        if not any(target.kind.is_on_phone for target in targets):
            stored["nnapi_library"] = None
        try:
            options = TypeAdapter(cls).validate_python(stored | _with_paths(changes, _path_as_text))
        except ValidationError:
            raise UsageError(f"the options in {run.folder}'s run.json are damaged") from None
        paths = {key: getattr(options, key) for key in _PATH_OPTIONS}
        return replace(options, **_with_paths(paths, _path_from_text))

    def stored(self) -> dict[str, Any]:
        """Returns the options for run.json, with absolute paths, so that it resumes anywhere."""
        return _with_paths(asdict(self), lambda path: _path_as_text(str(Path(path).absolute())))

    @property
    def settings(self) -> Settings:
        return Settings(self.timeout, self.preference, self.tolerance)

    def open_targets(
        self, left_out: dict[str, str] | None = None
    ) -> AbstractContextManager[Sequence[Target]]:
        """Opens the targets of the devices. `left_out` is as in `targets.open.open_targets`."""
        if not self.devices:
            return nullcontext(())
        from conformance.targets.open import open_targets  # A host-only run starts sooner without.

        library = self.nnapi_library
        return open_targets(self.devices, self.accelerators, self.transport, library, left_out)


def check_device_options(
    devices: Sequence[str], accelerators: Sequence[str], library: str | None
) -> None:
    """Raises UsageError for a name that can't be meant, or an option that would be ignored."""
    libraries = [] if library is None else [library]
    given = {"--device": devices, "--accelerator": accelerators, "--nnapi-library": libraries}
    for flag, names in given.items():
        for name in names:
            if not name.isprintable():
                raise UsageError(f"{name!a} holds a character that no such name has")
            if not name.strip():
                raise UsageError(f"{flag} is empty; is it a shell variable that isn't set?")
    if not devices and (accelerators or library):
        raise UsageError("--accelerator and --nnapi-library need a --device")
    if library and all(each.partition(":")[0].lower() in ON_HOST for each in devices):
        raise UsageError("--nnapi-library names a file on a phone, and no --device is a phone")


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
