"""The user's adb key. Sharing it with the adb program means that a phone asks only once."""

from pathlib import Path
from typing import Any

from adb_shell.auth.keygen import keygen, write_public_keyfile
from adb_shell.auth.sign_pythonrsa import PythonRSASigner

from conformance.errors import DeviceError


def load_key() -> Any:
    private = Path.home() / ".android" / "adbkey"
    public = private.with_suffix(".pub")
    try:
        if not private.exists():
            private.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
            private.touch(mode=0o600)
            keygen(str(private))
        if not public.exists():
            write_public_keyfile(str(private), str(public))
        return PythonRSASigner.FromRSAKeyPath(str(private))
    except Exception as error:  # Three libraries parse the key, each with its own errors.
        raise DeviceError(
            f"The adb key {private} can't be used: {error}. "
            "Make it readable, or move it away so that a new one is made."
        ) from None
