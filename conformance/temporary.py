"""Makes temporary folders on the host that don't pile up when runs are killed."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock


@contextmanager
def temporary_folder(contents: str) -> Iterator[Path]:
    """Yields a folder named for its contents, after removing those that killed runs have left."""
    parent, prefix = Path(tempfile.gettempdir()), f"conformance-{contents}-"
    for old in parent.glob(prefix + "[0-9a-f]" * 16):
        with suppress(OSError), _owned(old):  # A living run, or another user, holds its lock.
            pass
    with _owned(parent / (prefix + secrets.token_hex(8))) as folder:
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def _owned(folder: Path) -> Iterator[Path]:
    """Holds the lock beside a folder, and removes both at the end."""
    lock_file = folder.with_suffix(".lock")
    with ExitStack() as stack:
        lock = FileLock(lock_file, timeout=0, thread_local=False)
        lock.acquire()
        stack.callback(lock_file.unlink, missing_ok=True)
        stack.callback(lock.release)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder
