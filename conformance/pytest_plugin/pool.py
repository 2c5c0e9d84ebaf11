"""The devices on which one pytest process runs its batches."""

import warnings
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack

from conformance.errors import DeviceError
from conformance.runner import RunOptions
from conformance.runner.devices import device_names, open_targets
from conformance.targets.protocol import Target


class Pool:
    """Worker `number` has its share of the devices, and borrows another's once it has none left.

    On a lost phone it would fail cases so fast that pytest-xdist dealt it all the rest.
    """

    def __init__(self, options: RunOptions, number: int, workers: int, stack: ExitStack) -> None:
        self._options, self._stack = options, stack
        self._ready = deque[Sequence[Target]]()
        self._troubles: list[str] = []
        names = device_names(options.devices, options.transport)
        first = number % len(names)
        share = names[first::workers]
        self._spares = [name for name in names[first:] + names[:first] if name not in share]
        for name in share:
            self._open(name, is_vital=name in options.devices)

    def take_turn(self) -> Sequence[Target]:
        """The targets of the next device."""
        while self._ready or self._spares:
            if not self._ready:
                self._open(self._spares.pop(0), is_vital=False)
            elif gone := next(filter(None, map(_why_gone, self._ready[0])), ""):
                self._leave_out(self._ready.popleft()[0].identity.device, gone)
            else:
                self._ready.rotate(-1)
                return self._ready[-1]
        raise DeviceError("\n".join(self._troubles))

    def _open(self, name: str, *, is_vital: bool) -> None:
        try:
            options = self._options
            opened = open_targets(
                [name], options.accelerators, options.transport, options.nnapi_library
            )
            self._ready.append(self._stack.enter_context(opened))
        except DeviceError as error:
            if is_vital:
                raise
            self._leave_out(name, str(error))

    def _leave_out(self, name: str, reason: str) -> None:
        self._troubles.append(f"{name} was left out: {reason}")
        warnings.warn(self._troubles[-1], stacklevel=1)


def _why_gone(target: Target) -> str:
    return getattr(target, "gone", "")  # Only a phone can go away.
