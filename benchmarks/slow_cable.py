"""Relays one port of the loopback to another, with a delay each way. It prints when it listens.

usage: python benchmarks/slow_cable.py FROM_PORT TO_PORT ROUND_TRIP_SECONDS

device.py uses it for the device path in docs/benchmarks.md.
"""

import queue
import socket
import sys
import threading
import time
from contextlib import suppress

HOST = "127.0.0.1"


def relay(source: socket.socket, sink: socket.socket, delay: float) -> None:
    in_flight: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def receive() -> None:
        with suppress(OSError):
            while data := source.recv(2**20):
                in_flight.put((time.perf_counter() + delay, data))
        in_flight.put((0, b""))

    def deliver() -> None:
        with suppress(OSError):
            while (packet := in_flight.get())[1]:
                time.sleep(max(0, packet[0] - time.perf_counter()))
                sink.sendall(packet[1])
            sink.shutdown(socket.SHUT_WR)

    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for work in (receive, deliver):
        threading.Thread(target=work, daemon=True).start()


def main(near_port: int, far_port: int, round_trip: float) -> None:
    with socket.create_server((HOST, near_port)) as listener:
        print("listening", flush=True)
        while True:
            near, far = listener.accept()[0], socket.create_connection((HOST, far_port))
            relay(near, far, round_trip / 2)
            relay(far, near, round_trip / 2)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
