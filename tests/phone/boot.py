"""Runs as process 1 of a stand-in's namespaces. When its input closes, everything in them dies."""

import json
import os
import pickle
import signal
import socket
import sys
import threading

from tests.phone import filesystem
from tests.phone.handset import Handset
from tests.phone.isolation import isolate
from tests.phone.service import start_service


def main():
    isolate()
    plan = pickle.load(sys.stdin.buffer)
    filesystem.hide_usb()
    handsets = {serial: Handset(plan, serial) for serial in plan.rack.serials}
    one_at_a_time = threading.Lock()

    def act(serial, action, options):
        with one_at_a_time:
            getattr(handsets[serial], action)(**options)

    def unplug():
        for serial in handsets:
            act(serial, plan.rack.on_unplug, {})

    start_service(plan.config, plan.folder / "executions.jsonl", unplug=unplug)
    _serve_controls(plan.controls, act)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Reaps orphans.
    print("ready", flush=True)
    sys.stdin.read()
    os._exit(0)


def _serve_controls(address, act):
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(str(address))
    listener.listen()

    def serve():
        while True:
            connection, _ = listener.accept()
            threading.Thread(target=answer, args=(connection,)).start()

    def answer(connection):
        with connection:
            act(*json.loads(connection.recv(1024)))
            connection.send(b"done")

    threading.Thread(target=serve).start()


if __name__ == "__main__":
    main()
