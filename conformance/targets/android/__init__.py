"""Offers a phone's accelerators as targets, reached over adb through the shim in `device/`."""

from conformance.targets.android.adb import attached
from conformance.targets.android.adb.link import NO_PHONE_ADVICE, Attached
from conformance.targets.android.phone import Phone, open_phone

__all__ = ["NO_PHONE_ADVICE", "Attached", "Phone", "attached", "open_phone"]
