"""A TCP socket for adb-shell, whose own drops short writes, leaves Nagle on and spins at EOF."""

import socket

from adb_shell.transport.base_transport import BaseTransport

_MAX_PACKET_BYTES = 2**20  # adb's own limit. A packet's length comes from the phone.


class UnreachableError(OSError):
    """Nothing accepts a connection at this address."""


class TcpTransport(BaseTransport):  # type: ignore[misc]
    def __init__(self, host: str, port: int) -> None:
        self._address = (host, port)
        self._socket: socket.socket | None = None

    def connect(self, transport_timeout_s: float) -> None:
        try:
            self._socket = socket.create_connection(self._address, transport_timeout_s)
        except (OSError, UnicodeError) as error:
            raise UnreachableError(error) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def bulk_read(self, numbytes: int, transport_timeout_s: float) -> bytes:
        if numbytes > _MAX_PACKET_BYTES:
            raise ConnectionError("the phone sent a packet that is too long")
        data = self._waiting(transport_timeout_s).recv(numbytes)
        if not data:
            raise ConnectionError("the phone closed the connection")
        return data

    def bulk_write(self, data: bytes, transport_timeout_s: float) -> int:
        self._waiting(transport_timeout_s).sendall(data)
        return len(data)

    def _waiting(self, seconds: float) -> socket.socket:
        assert self._socket
        self._socket.settimeout(seconds)
        return self._socket
