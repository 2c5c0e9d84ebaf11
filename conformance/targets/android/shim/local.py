"""Runs the shim as a process of this computer, with no adb."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from conformance.choices import LOCAL
from conformance.targets.android.adb.link import DeviceLostError, LinkError
from conformance.targets.android.backend import Backend
from conformance.targets.android.shim.base import LIBRARIES, Shim, program_for
from conformance.targets.android.shim.records import RecordReader
from conformance.temporary import temporary_folder

LINUX_ABIS = {"x86_64": "linux-x86_64", "aarch64": "linux-arm64"}
"""The keys are Python's names for the machines."""


class LocalShim(Shim):
    def __init__(self) -> None:
        super().__init__(LOCAL)
        self._cleanup = ExitStack()
        self._folder = self._cleanup.enter_context(temporary_folder("shim"))
        self._closing = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None

    def install(self, abi: str, libraries: Mapping[str, Path]) -> None:
        try:
            self.push(program_for(abi), "shim")
            (self._folder / "shim").chmod(0o700)
            (self._folder / LIBRARIES).mkdir()
            for name, path in libraries.items():
                (self._folder / LIBRARIES / name).symlink_to(path)
        except OSError as error:
            raise LinkError(f"{error}. Free some space in the temporary folder.") from None

    def path_of(self, name: str) -> str:
        return str(self._folder / name)

    def push(self, local: Path, name: str) -> None:
        self._require_open()
        self.contents.pop(name, None)
        shutil.copyfile(local, self._folder / name)

    @contextmanager
    def launch(
        self, backend: Backend, *arguments: str | bytes, in_turn: bool = True
    ) -> Iterator[RecordReader]:
        self._require_open()
        self._kill()
        environment = dict(os.environ)
        for variable in backend.search_paths:
            folders = [self.path_of(LIBRARIES), environment.get(variable)]
            environment[variable] = os.pathsep.join(filter(None, folders))
        try:
            self._process = process = subprocess.Popen(
                [*self._command(backend), *arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # Ctrl-C is for this program, and is no driver's crash.
            )
        except OSError as error:
            raise LinkError(
                f"can't start the shim ({error}). It needs glibc, and a temporary folder from "
                "which programs may run; set TMPDIR to one."
            ) from None
        with process:
            assert process.stdout
            read = partial(os.read, process.stdout.fileno(), 2**16)
            try:
                yield from self._records(iter(read, b""))
            finally:
                process.kill()

    def close(self) -> None:
        self._closing.set()
        self._kill()
        self._cleanup.close()

    @property
    def gone(self) -> str:
        return "the run has ended" * self._closing.is_set()

    def pause(self, seconds: float) -> None:
        self._closing.wait(seconds)

    def restore(self) -> None:
        self._require_open()

    def _require_open(self) -> None:
        if self.gone:
            raise DeviceLostError(self.gone)

    def _kill(self) -> None:
        if self._process:
            self._process.kill()  # The worker dies with it.
