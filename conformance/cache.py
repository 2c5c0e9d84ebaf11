"""Keeps the host's work between runs, in the user's cache folder and within a limit.

A key covers this tool's source, its libraries and its limits, so only the code that wrote an entry
finds it. An entry that is damaged, or can't be read or written, is simply missing.
"""

import hashlib
import os
import platform
import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pydantic
import yaml

from conformance import limits
from conformance.version import IMPORTED

LARGEST_ENTRY = 16 * 2**20
BLOCK = 4096
CHECKSUM_BYTES = hashlib.sha256().digest_size


class Cache:
    """A Cache holds bytes by key, in two generations that each get half of the limit.

    Entries go into the recent one, and move there when they are read. Once that is full, it
    replaces the earlier one. Any number of processes may share them.
    """

    def __init__(self, folder: Path, most_bytes: int, context: bytes) -> None:
        self._recent, self._earlier = folder / "recent", folder / "earlier"
        self._most_bytes = most_bytes
        self._context = context

    def key(self, *parts: bytes) -> str:
        digests = (hashlib.sha256(part).digest() for part in parts)
        return hashlib.sha256(b"".join([self._context, *digests])).hexdigest()

    def get(self, key: str) -> bytes | None:
        value = _read(self._recent / key)
        if value is None and (value := _read(self._earlier / key)) is not None:
            self.put(key, value)
        return value

    def put(self, key: str, value: bytes) -> None:
        blocks = 1 + (CHECKSUM_BYTES + len(value)) // BLOCK
        if len(value) > LARGEST_ENTRY or blocks * BLOCK > self._most_bytes // 2:
            return
        with suppress(OSError):
            if shutil.disk_usage(self._recent.parent).free < self._most_bytes:
                return  # The run's own files come first.
            if self._count(blocks) * BLOCK > self._most_bytes // 2:
                shutil.rmtree(self._earlier, ignore_errors=True)
                self._recent.rename(self._earlier)
                self._count(blocks)
            (self._recent / key).write_bytes(_checksum(key, value) + value)

    def _count(self, blocks: int) -> int:
        """Adds to the recent generation's blocks, and returns their number.

        That is the length of a file, since processes can append to one without a lock.
        """
        self._recent.mkdir(exist_ok=True)
        with (self._recent / "blocks").open("ab", buffering=0) as file:
            file.write(bytes(blocks))
            return file.tell()


def open_cache() -> Cache | None:
    """Returns the user's cache, unless it is turned off or can't be trusted."""
    with suppress(OSError, RuntimeError):  # There may be no home folder.
        if (most_bytes := limits.CACHE_BYTES.value) > 0 and (code := _code_digest()):
            named = os.environ.get("CONFORMANCE_CACHE_HOME") or os.environ.get("XDG_CACHE_HOME")
            caches = Path(named or Path.home() / ".cache")
            (folder := caches / "nnapi-conformance").mkdir(0o700, parents=True, exist_ok=True)
            # Entries are pickles, so another user's could run any code.
            if sys.platform == "win32" or folder.stat().st_uid == os.getuid():
                values = [limit.value for limit in limits.ON_INPUT]
                return Cache(folder, most_bytes, code + repr(values).encode())
    return None


def file_digest(path: Path) -> bytes:
    """Returns the digest of a file, or nothing for a pipe or a file that is missing or large."""
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= LARGEST_ENTRY:
            return hashlib.sha256(path.read_bytes()).digest()
    return b""


@cache
def _code_digest() -> bytes:
    """Returns a digest of the running code, or nothing if its files have since been changed."""
    versions = sys.version, platform.machine(), np.__version__, pydantic.VERSION, yaml.__version__
    digest, package = hashlib.sha256(repr(versions).encode()), Path(__file__).parent
    paths = sorted(map(str, package.rglob("*.py")))
    for path in paths:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - there are hundreds.
            digest.update(hashlib.sha256(file.read()).digest())
            if os.fstat(file.fileno()).st_ctime > IMPORTED:
                return b""
    return digest.digest() if paths else b""


def _checksum(key: str, value: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(value)
    return digest.digest()


def _read(path: Path) -> bytes | None:
    with suppress(OSError), path.open("rb") as file:
        checksum, value = file.read(CHECKSUM_BYTES), file.read()
        if checksum == _checksum(path.name, value):
            return value
    return None
