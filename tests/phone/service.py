"""Answers the calls that the test library forwards."""

import socket
import struct
import threading
import traceback
from contextlib import closing, suppress

from tests.phone.caller import Caller
from tests.phone.mishaps import Mishaps
from tests.phone.rules import HangError, RefusalError
from tests.phone.runtime import Runtime
from tests.phone.tombstones import write_tombstone

ADDRESS = "\0nnapi"  # Abstract, and so private to the network namespace.
REQUEST = struct.Struct("64s6QQ")
REPLY = struct.Struct("qq239sx")
NOISE = b"driver noise \xff\xfe\x1b[2J\n"
_RESTART_SECONDS = 0.5


def start_service(config, journal, unplug):
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(ADDRESS)
    listener.listen()
    mishaps = Mishaps(config.plants, unplug)

    def accept():
        while True:
            connection, _ = listener.accept()
            threading.Thread(target=_serve, args=(connection, config, journal, mishaps)).start()

    threading.Thread(target=accept).start()


def _serve(connection, config, journal, mishaps):
    pid, _, _ = struct.unpack(
        "3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    )
    # The caller can be killed at any moment.
    with connection, suppress(OSError), closing(Caller(pid)) as caller:
        runtime = Runtime(caller, config, journal, mishaps)
        while request := connection.recv(REQUEST.size):
            name, *words, caller.strings = REQUEST.unpack(request)
            function = name.rstrip(b"\0").decode()
            try:
                result, aborts, text = _answer(runtime, function, words)
                text, caller.printed = caller.printed + text, ""
                connection.send(REPLY.pack(result, aborts, NOISE * config.noisy + text.encode()))
            except HangError:
                pass
            except BrokenPipeError:
                if config.dies_on_hang_up and function == "Compilation_finish":
                    mishaps.end_service(_RESTART_SECONDS, caller.logcat)


def _answer(runtime, function, words):
    """Returns the result, whether the caller aborts, and what it prints first."""
    try:
        return runtime.call(function, words) or 0, False, ""
    except RefusalError as refusal:
        return refusal.code, False, f"{function}: {refusal}\n"
    except HangError:
        raise
    except Exception as error:
        traceback.print_exc()
        caller = runtime.caller
        write_tombstone(caller.logcat, caller.program(), caller.pid, error)
        return 0, True, f"{function}: {error!r}\n"
