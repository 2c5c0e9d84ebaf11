"""Runs one phone inside the namespaces, and kills, restarts or reboots it on request."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tests.phone import filesystem


class Handset:
    def __init__(self, plan, serial):
        self._plan, self._serial = plan, serial
        self._root = plan.root_of(serial)
        self._adbd = None
        self._build = 1
        filesystem.make_root(self._root, plan.config, plan.debian)
        if plan.rack.has_logcat:
            filesystem.add_logcat(self._root)
        if plan.android_root:
            filesystem.add_real_android(self._root, plan.android_root, plan.qemu)
        else:
            filesystem.add_test_libraries(self._root, plan.libraries)
        self._set_properties(booted=True)
        self._start_adbd()

    def kill_adbd(self):
        self._adbd.kill()
        self._adbd.wait()

    def restart_adbd(self):
        self.kill_adbd()
        self._start_adbd()

    def reboot(self, booting_seconds=0.2, wipe=False, update=False):
        """Reboots, with adbd up first. `wipe` loses our files, and `update` changes the build."""
        self.kill_adbd()
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # It has just ended.
                if (process / "root").readlink() == self._root:
                    os.kill(int(process.name), signal.SIGKILL)
        if wipe:
            for folder in (self._root / "data/local/tmp").iterdir():
                shutil.rmtree(folder, ignore_errors=True)
        self._build += update
        filesystem.begin_boot(self._root)
        self._set_properties(booted=False)
        self._start_adbd()
        threading.Timer(booting_seconds, self._set_properties, [True]).start()

    def _set_properties(self, booted):
        filesystem.set_properties(self._root, self._plan.config, self._build, booted)

    def _start_adbd(self):
        def enter_root():
            os.chroot(self._root)
            os.chdir("/")
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # Or no shell could wait for a child.

        debian = self._plan.debian
        host, port = self._serial.split(":")
        self._adbd = subprocess.Popen(
            [f"/debian/{next(debian.glob('usr/**/*bin/adbd')).relative_to(debian)}"],
            env=filesystem.ENVIRONMENT | {"ADBD_PORT": port},
            preexec_fn=enter_root,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
        )
        while self._adbd.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex((host, int(port))) == 0:
                    return
            time.sleep(0.01)
        sys.exit(f"adbd exited with status {self._adbd.returncode}")
