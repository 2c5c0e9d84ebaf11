"""Runs on one phone take turns, so that a service which one kills can't spoil another's verdicts.

A run that wants its turn writes a ticket, the phone's time, in its own folder. The earliest ticket
goes first. One that is still being written counts as the earliest, so two runs never both go.
"""

import logging
import re
import time
from typing import NamedTuple

from conformance.targets.android.connection import Connection
from conformance.targets.android.folders import NAME_PATTERN, PARENT, Folder

_IDLE_SECONDS = 30.0  # A run that launches nothing for so long is dead or suspended.
_LIST_RUNS = (
    f"cd {PARENT}; for run in nnapi-conformance-*; do ticket=none pid= since= busy=0; "
    "read ticket <$run/turn; read pid since <$run/pid; "
    "grep -q $run/shi[m] /proc/$pid/cmdline && busy=1; "
    'echo "$run,$ticket,$since,$busy"; done 2>/dev/null'
)

_logger = logging.getLogger(__name__)


class _Run(NamedTuple):
    ticket: str
    name: str
    last_launch: str
    is_busy: bool


class Turn:
    """One run's place in the queue for a phone."""

    def __init__(self, connection: Connection, folder: Folder) -> None:
        self._connection, self._name = connection, folder.name
        self._others: list[_Run] = []
        self._has_warned = False
        self.ticket_path = f"{folder.path}/turn"
        self.is_held = False

    def take(self) -> bool:
        """Waits for the turn, and tells whether another run has used the phone since the last."""
        was_used, changed_at = False, time.monotonic()
        while not self.is_held:
            others, first = self._queue()
            was_used |= others != self._others
            if others != self._others or (first and first.is_busy):
                self._others, changed_at = others, time.monotonic()
            if not first:
                self.is_held = True
            elif time.monotonic() - changed_at > _IDLE_SECONDS:
                self._connection.run(f"rm -f {PARENT}/{first.name}/turn")
            else:
                self._wait_for(first)
        return was_used

    def release(self) -> None:
        self.is_held = False
        self._connection.run(f"rm -f {self.ticket_path}")

    def _queue(self) -> tuple[list[_Run], _Run | None]:
        """Joins the queue. Gives the other runs, and the one whose turn it is, unless it's ours."""
        # The braces make the file before the clock is read.
        join = f"[ -s {self.ticket_path} ] || {{ echo $EPOCHREALTIME; }} >{self.ticket_path}"
        reply = self._connection.run(f"{join}; {_LIST_RUNS}")
        lines = re.findall(rf"^({NAME_PATTERN}),([\d.]*|none),(.*),([01])$", reply, re.MULTILINE)
        runs = [_Run(ticket, name, since, busy == "1") for name, ticket, since, busy in lines]
        first = min((run for run in runs if run.ticket != "none"), default=None)
        others = [run for run in runs if run.name != self._name]
        return others, first if first in others else None

    def _wait_for(self, run: _Run) -> None:
        if not self._has_warned:
            self._has_warned = True
            _logger.warning("Another run is using %s. Taking turns.", self._connection.serial)
        Folder(run.name).sweep(self._connection, idle_seconds=0)  # It may have been killed.
        self._connection.pause(0.2)
