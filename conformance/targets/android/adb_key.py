"""The user's adb key. Sharing it with the adb program means that a phone asks only once."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from adb_shell.auth.keygen import keygen, write_public_keyfile
from adb_shell.auth.sign_pythonrsa import PythonRSASigner

from conformance.errors import DeviceError


def load_key() -> Any:
    private = Path.home() / ".android" / "adbkey"
    public = private.with_suffix(".pub")
    try:
        if not (private.exists() and public.exists()):
            _make_key(private, public)
        return PythonRSASigner.FromRSAKeyPath(str(private))
    except Exception as error:  # Three libraries parse the key, each with its own errors.
        raise DeviceError(
            f"The adb key {private} can't be used: {error}. "
            "Make it readable, or move it away so that a new one is made."
        ) from None


def _make_key(private: Path, public: Path) -> None:
    """Makes whichever half is missing. Each appears whole, since another run may be starting."""
    private.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=private.parent) as folder:
        draft = Path(folder, private.name)
        if not private.exists():
            draft.touch(mode=0o600)
            keygen(str(draft))
            with suppress(FileExistsError):
                private.hardlink_to(draft)
        write_public_keyfile(str(private), f"{draft}.pub")
        Path(f"{draft}.pub").replace(public)
