"""A phone's NNAPI devices as targets, reached over adb through the shim in `device/`."""

from conformance.targets.android.advice import NO_PHONE_ADVICE
from conformance.targets.android.link import Attached
from conformance.targets.android.phone import Phone, open_phone
from conformance.targets.android.transport import attached

__all__ = ["NO_PHONE_ADVICE", "Attached", "Phone", "attached", "open_phone"]
