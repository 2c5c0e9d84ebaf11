"""Answers the calls that the test library forwards, and carries out the planted mishaps."""

import os
import signal
import socket
import struct
import threading
import traceback
from contextlib import closing, suppress

from tests.phone.caller import Caller
from tests.phone.rules import MisuseError, RefusalError
from tests.phone.runtime import Runtime

ADDRESS = "\0nnapi"  # Abstract, and so private to the network namespace.
REQUEST = struct.Struct("64s6QQ")
REPLY = struct.Struct("qq239sx")
NOISE = b"driver noise \xff\xfe\x1b[2J\n"


def start_service(config, journal, unplug):
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(ADDRESS)
    listener.listen()

    def accept():
        while True:
            connection, _ = listener.accept()
            threading.Thread(target=_serve, args=(connection, config, journal, unplug)).start()

    threading.Thread(target=accept).start()


def _serve(connection, config, journal, unplug):
    pid, _, _ = struct.unpack(
        "3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    )
    with connection, suppress(ConnectionError), closing(Caller(pid)) as caller:
        runtime = Runtime(caller, config, journal)
        while request := connection.recv(REQUEST.size):
            name, *words, caller.strings = REQUEST.unpack(request)
            function = name.rstrip(b"\0").decode()
            action = _planted(config, function, runtime.operations)
            if action == "kill":
                os.kill(pid, signal.SIGKILL)
            elif action == "unplug":
                unplug()
            elif action != "hang":
                result, aborts, text = _answer(runtime, function, words, action)
                connection.send(REPLY.pack(result, aborts, NOISE * config.noisy + text.encode()))


def _planted(config, function, operations):
    for plant in config.plants:
        if plant.function == function and plant.operation in ("", *operations):
            return plant.action
    return None


def _answer(runtime, function, words, action):
    """The result, whether the caller aborts, and what it prints first."""
    try:
        if action == "abort":
            raise MisuseError("a planted abort")
        if action:
            raise RefusalError(action, "a planted error")
        return runtime.call(function, words) or 0, False, ""
    except RefusalError as refusal:
        return refusal.code, False, f"{function}: {refusal}\n"
    except Exception as error:
        traceback.print_exc()
        return 0, True, f"{function}: {error!r}\n"
