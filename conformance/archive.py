"""Keeps many small folders in one .tar.gz file that only grows, with an index to find each.

Each folder is a gzip member of its own. So one can be read alone, a killed writer harms no earlier
one, and `tar` still unpacks them all.
"""

import atexit
import gzip
import io
import tarfile
import time
import zlib
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from conformance.errors import UsageError
from conformance.temporary import temporary_folder

ARCHIVE_FOLDER = "packed"
DATA_FILE, INDEX_FILE = "folders.tar.gz", "folders.index"
MOST_UNPACKED_BYTES = 2**24
"""No folder is this large, unless the archive is damaged."""


class Archive:
    """An Archive holds folders that belong in `parent`. It lies there, in ARCHIVE_FOLDER."""

    def __init__(self, parent: Path) -> None:
        self._data = parent / ARCHIVE_FOLDER / DATA_FILE
        self._index = parent / ARCHIVE_FOLDER / INDEX_FILE
        self._spans: dict[str, tuple[int, int]] = {}
        self._indexed_bytes = 0
        self._data_bytes = 0

    def __contains__(self, name: str) -> bool:
        if name not in self._spans:
            self._read_index()
        return name in self._spans

    def names(self) -> list[str]:
        self._read_index()
        return list(self._spans)

    def add(self, name: str, files: Mapping[str, bytes]) -> None:
        """Appends a folder, in place of anything that a killed writer left unfinished."""
        blocks = []
        for file, content in files.items():
            header = tarfile.TarInfo(f"{name}/{file}")
            header.size, header.mtime = len(content), int(time.time())
            blocks += [header.tobuf(), content, bytes(-len(content) % tarfile.BLOCKSIZE)]
        member = gzip.compress(b"".join(blocks), compresslevel=6)
        self._read_index()
        self._data.parent.mkdir(parents=True, exist_ok=True)
        line = f"{name} {self._data_bytes} {len(member)}\n".encode()
        _append(self._data, self._data_bytes, member)
        _append(self._index, self._indexed_bytes, line)

    def files(self, name: str) -> dict[str, bytes]:
        """Returns the contents of a folder that is in the archive, by the files' names."""
        try:
            start, size = self._spans[name] if name in self else (0, 0)
            with self._data.open("rb") as file:
                file.seek(start)
                member = file.read(min(size, MOST_UNPACKED_BYTES))
            unzipper = zlib.decompressobj(wbits=31)
            content = unzipper.decompress(member, MOST_UNPACKED_BYTES)
            if not unzipper.eof:
                raise ValueError
            with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
                return {
                    Path(each.name).name: content[each.offset_data : each.offset_data + each.size]
                    for each in tar
                }
        except (OSError, ValueError, zlib.error, tarfile.TarError):
            problem = f"{self._data} is missing or damaged, so {name} can't be read"
            raise UsageError(f"{problem}; restore it from a copy, or run again") from None

    def unpack(self, name: str, folder: Path) -> Path:
        """Writes one folder's files into `folder`, and returns that."""
        files = self.files(name)
        folder.mkdir(exist_ok=True)
        for file, content in files.items():
            (folder / file).write_bytes(content)
        return folder

    def unpack_until_exit(self, name: str) -> Path:
        """Returns a temporary copy of one folder, as the archive's own place may be read-only."""
        return self.unpack(name, _folder_until_exit(self._data.resolve()) / name)

    def _read_index(self) -> None:
        """Reads the lines that are new. One that is damaged or cut off stands for no folder."""
        if not self._index.is_file():
            return
        with self._index.open("rb") as lines:
            lines.seek(self._indexed_bytes)
            for line in lines:
                if not line.endswith(b"\n"):
                    return
                self._indexed_bytes += len(line)
                match line.decode("ascii", "ignore").split():
                    case [name, start, size] if _is_plain(name) and (start + size).isdecimal():
                        self._spans[name] = int(start), int(size)
                        self._data_bytes = max(self._data_bytes, int(start) + int(size))


def _append(path: Path, position: int, content: bytes) -> None:
    with path.open("ab") as file:
        file.truncate(position)
        file.write(content)


def _is_plain(name: str) -> bool:
    """Says whether a name can't lead out of the folder in which it is unpacked."""
    return name.replace("_", "").replace("-", "").isalnum()


@cache
def _folder_until_exit(_archive: Path) -> Path:
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(temporary_folder("unpacked"))
