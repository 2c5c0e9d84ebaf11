"""Reads what a shared library is built for, and which functions it exports."""

import mmap
import re
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

HEADER_BYTES = 20
_MAGIC = b"\x7fELF"
_DYNAMIC_SYMBOLS = 11
# For 32 and for 64 bits: where the sections are listed, a section's header, and a symbol's layout.
_SECTIONS = {1: "<32xI12xH", 2: "<40xQ12xH"}
_SECTION = {1: struct.Struct("<4xI8xIII12x"), 2: struct.Struct("<4xI16xQQI20x")}
_SYMBOL = {
    1: np.dtype([("name", "<u4"), ("", "V10"), ("section", "<u2")]),
    2: np.dtype([("name", "<u4"), ("", "V2"), ("section", "<u2"), ("", "V16")]),
}


class Contents(NamedTuple):
    exports: set[str]
    is_for_android: bool


def machine_of(header: bytes) -> int | None:
    """Returns ELF's number for the processor that a file is for, or None if it is no ELF file."""
    is_elf = header.startswith(_MAGIC) and len(header) >= HEADER_BYTES
    return int.from_bytes(header[18:20], "little") if is_elf else None


def read_contents(path: Path, wanted: Iterable[str]) -> Contents:
    """Finds which of these functions a library defines. Raises ValueError if it is damaged."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        try:
            defined, names = _symbols(data)
        except (struct.error, LookupError) as error:
            raise ValueError(error) from None
    exports = {
        name
        for name in wanted
        if any(found.start() in defined for found in re.finditer(f"{name}\0".encode(), names))
    }
    return Contents(exports, is_for_android=b"\0libc.so\0" in names)


def _symbols(data: mmap.mmap) -> tuple[set[int], bytes]:
    """Returns where each defined symbol's name begins in the table of names, and that table."""
    width = data[4]
    start, count = struct.unpack_from(_SECTIONS[width], data)
    header = _SECTION[width]
    sections = [header.unpack_from(data, start + i * header.size) for i in range(count)]
    for kind, offset, size, link in sections:
        if kind == _DYNAMIC_SYMBOLS:
            symbols = np.frombuffer(data[offset : offset + size], _SYMBOL[width])
            _, offset, size, _ = sections[link]
            defined = symbols["name"][symbols["section"] != 0]
            return set(defined.tolist()), data[offset : offset + size]
    return set(), b""
