"""Reads and writes the process that called the test library, through /proc."""

import os
import struct
from pathlib import Path


class Caller:
    def __init__(self, pid):
        self.pid = pid
        self._proc = Path(f"/proc/{pid}")
        self.logcat = (self._proc / "root").readlink() / "data/logcat"
        self._memory = (self._proc / "mem").open("r+b", buffering=0)
        self.printed = ""  # What it is to print as the call returns.
        self.strings = 0  # The address of the room that the library keeps for returned strings.

    def close(self):
        self._memory.close()

    def program(self):
        return os.fsdecode((self._proc / "cmdline").read_bytes().partition(b"\0")[0])

    def read(self, address, size):
        return os.pread(self._memory.fileno(), size, address)

    def unpack(self, layout, address):
        return struct.unpack(layout, self.read(address, struct.calcsize(layout)))

    def pack(self, layout, address, *values):
        self.write(address, struct.pack(layout, *values))

    def write(self, address, data):
        os.pwrite(self._memory.fileno(), data, address)

    def path(self, address):
        """Returns the file that a C string names."""
        name = os.fsdecode(self.read(address, 4096).partition(b"\0")[0])
        return self._proc / ("root" + name if name.startswith("/") else "cwd/" + name)

    def give_string(self, address, text, slot):
        """Gives the caller a C string, which stays valid until its slot is used again."""
        place = self.strings + 256 * slot
        self.pack("256s", place, text.encode("utf-8", "surrogateescape"))
        self.pack("P", address, place)

    def descriptor(self, fd):
        return self._proc / "fd" / str(fd)

    def resources(self):
        """Returns the counts that grow if the caller leaks."""
        return {
            "descriptors": len(list((self._proc / "fd").iterdir())),
            "pages": int((self._proc / "statm").read_text().split()[0]),
        }
