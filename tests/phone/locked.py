"""Imitates a phone that lets nobody in, which Debian's adbd can't be. It has no shell."""

import socket
import struct
import threading
from contextlib import suppress

_HEADER = struct.Struct("<4s5I")
_TOKEN, _PUBLIC_KEY = 1, 3


def start_locked_phone(state):
    """Starts an "unauthorized" or "offline" phone for this process, and returns its serial."""
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=_serve, args=(listener, state), daemon=True).start()
    return f"127.0.0.1:{listener.getsockname()[1]}"


def _serve(listener, state):
    while True:
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as stream, suppress(OSError, struct.error):
            while True:
                command, kind, _, size, _, _ = _HEADER.unpack(stream.read(_HEADER.size))
                stream.read(size)
                # An offline phone says nothing. The other shows a dialog that nobody answers.
                if state == "unauthorized" and (command, kind) != (b"AUTH", _PUBLIC_KEY):
                    magic = int.from_bytes(b"AUTH", "little") ^ 0xFFFFFFFF
                    connection.sendall(_HEADER.pack(b"AUTH", _TOKEN, 0, 20, 0, magic) + bytes(20))
