"""Starts a stand-in phone, and runs commands in its namespaces: only they can reach it."""

import itertools
import json
import os
import pickle
import platform
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tests.phone import debian
from tests.phone.cache import StandInError, exclusively
from tests.phone.config import SERIAL, PhoneConfig
from tests.phone.libraries import libraries_for
from tests.phone.rack import Controls, Rack
from tests.support import ROOT

UNSHARE = "unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc"
COMMAND_SECONDS = 600
CALL = """
import pathlib, pickle, sys
exchange = pathlib.Path(sys.argv[1])
function, arguments = pickle.loads(exchange.read_bytes())
exchange.write_bytes(pickle.dumps(function(*arguments)))
"""


@dataclass(frozen=True)
class Plan:
    """This holds all that boot.py needs."""

    folder: Path
    config: PhoneConfig
    rack: Rack
    debian: Path
    libraries: dict[str, Path]
    android_root: Path | None
    qemu: str | None

    @property
    def controls(self):
        return self.folder / "controls"

    def root_of(self, serial):
        return self.folder.resolve() / f"root{self.rack.serials.index(serial) or ''}"


def real_android_root():
    name = os.environ.get("CONFORMANCE_ANDROID_ROOT")
    return Path(name).resolve() if name else None


def build_shims():
    with exclusively():
        subprocess.run([sys.executable, ROOT / "device" / "build_shims.py"], check=True)


@contextmanager
def stand_in(folder, config, rack):
    """Starts a stand-in phone. Raises StandInError where this machine can't have one."""
    plan = _plan(folder, config, rack)
    with (
        (folder / "boot.log").open("w") as log,
        subprocess.Popen(
            [*UNSHARE.split(), sys.executable, "-m", "tests.phone.boot"],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,  # Ctrl-C is for the command beside the phone.
        ) as unshare,
    ):
        pickle.dump(plan, unshare.stdin)
        unshare.stdin.flush()
        if unshare.stdout.readline() != b"ready\n":
            raise RuntimeError(f"the stand-in didn't boot:\n{Path(log.name).read_text()}")
        phone = StandIn(plan, unshare.pid)
        if rack.count > 1:  # `--device all` finds only those that the adb server knows.
            for serial in rack.serials:
                phone.run("adb", "connect", serial).check_returncode()
        yield phone


def _plan(folder, config, rack):
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise StandInError("the stand-in phone needs Linux on x86-64")
    android_root = real_android_root()
    compiler_or_qemu = "qemu-aarch64-static" if android_root else "cc"
    for tool in ("unshare", "nsenter", compiler_or_qemu):
        if not shutil.which(tool):
            raise StandInError(f"the stand-in phone needs the program {tool}")
    trial = subprocess.run([*UNSHARE.split(), "true"], capture_output=True, text=True, check=False)
    if trial.returncode:
        raise StandInError(f"the stand-in phone needs user namespaces: {trial.stderr.strip()}")
    if android_root:
        config, qemu = replace(config, abis="arm64-v8a"), shutil.which(compiler_or_qemu)
        return Plan(folder, config, rack, debian.unpacked(), {}, android_root, qemu)
    return Plan(folder, config, rack, debian.unpacked(), libraries_for(config), None, None)


class StandIn:
    serial = SERIAL

    def __init__(self, plan, unshare_pid):
        self.folder = plan.folder
        self._pid = int(Path(f"/proc/{unshare_pid}/task/{unshare_pid}/children").read_text())
        self._plan = plan
        self.serials = plan.rack.serials
        self.adb = plan.debian / "usr/bin/adb"
        libraries = [str(plan.debian / name) for name in debian.LIBRARY_FOLDERS]
        self.environment = os.environ | {
            "PATH": f"{self.adb.parent}:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": ":".join([*libraries, os.environ.get("LD_LIBRARY_PATH", "/lib")]),
            "PYTHONPATH": str(ROOT),
            "HOME": str(plan.folder),  # For the adb key.
            "TMPDIR": str(plan.folder),  # For the adb server's log.
            "ANDROID_SERIAL": SERIAL,
            "ADB_SERVER_SOCKET": "tcp:5037",
            "ADB_MDNS": "0",
            "ADB_EMU": "0",
            "ADB_USB": "0",
        }

    def beside(self, command, cwd=ROOT):
        """Returns a command line that runs `command` in the phone's namespaces."""
        namespaces = ["--user", "--preserve-credentials", "--net", "--mount", "--pid"]
        enter = ["nsenter", f"--target={self._pid}", *namespaces, "env", f"--chdir={cwd}"]
        return [*enter, *map(str, command)]

    def run(self, *command, explain=False, **environment):
        """Runs a command beside the phone. Experiments on its failures must be asked for."""
        pairs = set(itertools.pairwise(command))
        if not explain and pairs & {("conformance", name) for name in ("run", "fuzz", "check")}:
            command = (*command, "--no-explain")
        return subprocess.run(
            self.beside(command),
            env=self.environment | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=COMMAND_SECONDS,
            check=False,
        )

    def call(self, function, *arguments, **environment):
        """Calls a module's top-level function beside the phone, and returns its result."""
        exchange = self.folder / "call.pickle"
        exchange.write_bytes(pickle.dumps((function, arguments)))
        done = self.run(sys.executable, "-c", CALL, exchange, **environment)
        assert done.returncode == 0, done.stderr
        return pickle.loads(exchange.read_bytes())

    def controls(self, serial=SERIAL):
        return Controls(self._plan.controls, serial)

    def root(self, serial=SERIAL):
        """Returns the phone's root folder, as the test can reach it."""
        return Path(f"/proc/{self._pid}/root{self._plan.root_of(serial)}")

    def shims(self):
        return self.processes(b"/shim\0")

    def processes(self, text):
        """Returns the ids of the phone's processes whose command line holds `text`."""
        names = {}
        for process in (self.root() / "proc").glob("[0-9]*"):
            with suppress(OSError):  # It has just ended.
                names[process.name] = (process / "cmdline").read_bytes()
        return [int(pid) for pid, command in names.items() if text in command]

    def files(self):
        """Lists what lies in /data/local/tmp, on all the phones."""
        folders = [self.root(serial) / "data/local/tmp" for serial in self.serials]
        return [path.name for folder in folders for path in folder.iterdir()]

    def executions(self):
        """Lists the executions so far, each with its device and the shim's use of resources."""
        journal = self.folder / "executions.jsonl"
        lines = journal.read_text().splitlines() if journal.exists() else []
        return [json.loads(line) for line in lines]
