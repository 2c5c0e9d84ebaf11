"""Process 1 of a stand-in's namespaces. Everything in them dies with it, once its input closes."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import time

from tests.phone import filesystem
from tests.phone.config import SERIAL
from tests.phone.isolation import isolate
from tests.phone.service import start_service

HOST, PORT = SERIAL.split(":")


def main():
    isolate()
    plan = pickle.load(sys.stdin.buffer)
    root = plan.folder / "root"
    filesystem.hide_usb()
    filesystem.make_root(root, plan.config, plan.debian)
    if plan.android_root:
        filesystem.add_real_android(root, plan.android_root, plan.qemu)
    else:
        filesystem.add_test_libraries(root, plan.libraries)
    adbd = _start_adbd(root, next(plan.debian.glob("**/*bin/adbd")).relative_to(plan.debian))
    start_service(plan.config, plan.folder / "executions.jsonl", unplug=adbd.kill)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Reaps orphans.
    print("ready", flush=True)
    sys.stdin.read()
    os._exit(0)


def _start_adbd(root, program):
    def enter_root():
        os.chroot(root)
        os.chdir("/")

    adbd = subprocess.Popen(
        [f"/debian/{program}"],
        env=filesystem.ENVIRONMENT | {"ADBD_PORT": PORT},
        preexec_fn=enter_root,
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
    )
    while adbd.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, int(PORT))) == 0:
                return adbd
        time.sleep(0.01)
    sys.exit(f"adbd exited with status {adbd.returncode}")


if __name__ == "__main__":
    main()
