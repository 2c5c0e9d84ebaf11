"""Starts server.py and sends it models, since LiteRT aborts on some and could hang on others."""

import math
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from conformance.errors import DeviceError
from conformance.model import Array, Shape

PROGRAM = Path(__file__).with_name("server.py")
START_SECONDS = 120
KILLED = -9
"""A process ends so when the system kills it for lack of memory. No model can cause that."""
NO_MEMORY = re.compile(
    r"failed to allocate (aligned memory|\d+ bytes)|bad_alloc|MemoryError|out.of.(host.)?memory",
    re.I,
)
WATCH_SECONDS = 0.05
LONGEST_LOG = 16_000


class RefusedError(Exception):
    """LiteRT raised an error, or a delegate left a node to the CPU."""


class ProcessDiedError(Exception):
    """The process is gone. The next model starts another."""


class ProcessHungError(ProcessDiedError):
    """The process was ended for taking too long."""


class LiteRtProcess:
    """A LiteRtProcess runs one model at a time. The process starts with the first model."""

    def __init__(self) -> None:
        self.duration = 0.0, 0.0
        """The milliseconds that LiteRT took for the latest call, and those that it had no core."""
        self._process: subprocess.Popen[bytes] | None = None
        self._deadline = math.inf
        self._log_file = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._log_file.close()

    @property
    def is_running(self) -> bool:
        return self._process is not None

    @property
    def log(self) -> str:
        """The end of what LiteRT has printed since this model was loaded."""
        self._log_file.seek(max(0, self._log_file.seek(0, os.SEEK_END) - LONGEST_LOG))
        return self._log_file.read().decode(errors="replace")

    def load(self, content: bytes, back_end: str, timeout: float) -> None:
        self._make_ready()
        self._call(("load", back_end, content), timeout)

    def left_by_xnnpack(self, content: bytes, shapes: Sequence[Shape], timeout: float) -> set[int]:
        """Returns the positions of the nodes that stay on the CPU, for inputs of these shapes."""
        self._make_ready()
        return set(self._call(("left_by_xnnpack", content, shapes), timeout))

    def run(self, inputs: Sequence[Array], timeout: float) -> list[Array]:
        return list(self._call(("run", [np.asarray(x, order="C") for x in inputs]), timeout))

    def time(
        self, inputs: Sequence[Array], count: int, timeout: float
    ) -> list[tuple[float, float]]:
        """Executes so many times, and returns the `duration` of each. Each has `timeout`."""
        times: list[tuple[float, float]] = []
        if count:
            self._call(("hold", [np.asarray(x, order="C") for x in inputs]), timeout)
        while len(times) < count:
            times += self._call(("time", count - len(times)), timeout)
        return times

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):  # A request may be left in the pipe.
                process.communicate()

    def _make_ready(self) -> None:
        if not self._process:
            self._start()
        self._log_file.seek(0)
        self._log_file.truncate()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        command = [sys.executable, "-P", str(PROGRAM)]
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._log_file)
        try:
            threading.Thread(target=self._watch, args=[self._process], daemon=True).start()
            self._call(("ping",), START_SECONDS)
        except (ProcessDiedError, RuntimeError) as cause:  # The latter, if no thread can start.
            raise DeviceError(f"LiteRT doesn't start: {cause}\n{self.log}") from None

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        """Kills the process at a call's deadline. A timer for each call would cost too much."""
        while self._process is process:
            if time.monotonic() > self._deadline:
                process.kill()
            time.sleep(WATCH_SECONDS)

    def _call(self, request: tuple[object, ...], timeout: float) -> Any:
        process, code, refusal = self._process, None, ""
        assert process and process.stdin and process.stdout
        self._deadline = deadline = time.monotonic() + timeout
        try:
            pickle.dump(request, process.stdin, pickle.HIGHEST_PROTOCOL)  # It copies no array.
            process.stdin.flush()
            refusal, answer, self.duration = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            code = process.wait()
        except BaseException:  # Its reply is unread, and must not be taken for the next call's.
            self.stop()
            raise
        finally:
            self._deadline = math.inf
        if time.monotonic() > deadline:
            self.stop()
            raise ProcessHungError(f"LiteRT was still busy after {timeout:.3g} s")
        if code == KILLED or ((code or refusal) and NO_MEMORY.search(f"{refusal}\n{self.log}")):
            self.stop()
            raise MemoryError  # That is the host's trouble, and no fault of the back end.
        if code is not None:
            self.stop()
            cause = signal.Signals(-code).name if code < 0 else f"exit code {code}"
            raise ProcessDiedError(f"LiteRT died with {cause}")
        if refusal:
            raise RefusedError(refusal)
        return answer
