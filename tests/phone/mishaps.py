"""Carries out one phone's plants, for every process that calls its NNAPI."""

import math
import os
import signal
import time
from collections import Counter
from contextlib import contextmanager

from tests.phone.rules import RESULT_CODES, HangError, MisuseError, RefusalError
from tests.phone.tombstones import SERVICE, SERVICE_PID, write_tombstone

SUPPORT_QUERY = "Model_getSupportedOperationsForDevices"


class Mishaps:
    def __init__(self, plants, unplug):
        self._plants, self._unplug = plants, unplug
        self._chances, self._strikes = Counter(), Counter()
        self._service_returns_at = 0

    @property
    def service_is_down(self):
        return time.monotonic() < self._service_returns_at

    def await_service(self):
        while self.service_is_down:
            if self._service_returns_at == math.inf:
                raise HangError
            time.sleep(0.01)

    @contextmanager
    def around(self, function, runtime):
        """Gives the actions that are left for the call itself to carry out."""
        due = [plant for plant in self._plants if self._is_due(plant, function, runtime)]
        self._chances.update(due)
        due = [plant for plant in due if self._chances[plant] > plant.spares]
        for plant in due:
            self._strikes[plant] += 1
            self._strike(plant, runtime)
        yield [plant.action for plant in due]
        for plant in due:
            if plant.action == "service_dies_quietly" and function != SUPPORT_QUERY:
                self.end_service(plant.seconds, runtime.caller.logcat)

    def _is_due(self, plant, function, runtime):
        return (
            plant.function == function
            and plant.operation in ("", *runtime.operations)
            and plant.mode in ("", runtime.mode)
            and plant.after in ("", *runtime.executed)
            and self._strikes[plant] < plant.times
            and not (plant.action.startswith("service") and self.service_is_down)
            and not (plant.action.startswith("service") and runtime.is_on_cpu)
        )

    def _strike(self, plant, runtime):
        match plant.action:
            case "abort":
                raise MisuseError("a planted abort")
            case "hang":
                raise HangError
            case "kill":
                os.kill(runtime.caller.pid, signal.SIGKILL)
                raise HangError
            case "unplug":
                self._unplug()
                raise HangError
            case "slow":
                time.sleep(plant.seconds)
            case "prints":
                runtime.caller.printed = "NNAPI-CONFORMANCE-SHIM\n\x08\x01\x01\x01\x1b[2J\n"
            case "transient":
                raise RefusalError("RESOURCE_EXHAUSTED_TRANSIENT", "a planted error")
            case "service_dies":
                self.end_service(plant.seconds, runtime.caller.logcat)
                raise RefusalError("DEAD_OBJECT", "the service died")
            case "service_dies_quietly" if plant.function == SUPPORT_QUERY:
                self.end_service(plant.seconds, runtime.caller.logcat)
            case code if code in RESULT_CODES:
                raise RefusalError(code, "a planted error")

    def end_service(self, seconds, logcat):
        self._service_returns_at = time.monotonic() + seconds
        write_tombstone(logcat, SERVICE, SERVICE_PID, "a planted death")
