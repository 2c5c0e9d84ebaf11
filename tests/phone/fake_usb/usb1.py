"""Takes libusb's place on PYTHONPATH. FAKE_USB is "missing", "empty", "busy" or "forbidden"."""

import os
from unittest.mock import Mock

STATE = os.environ["FAKE_USB"]
CLASS_VENDOR_SPEC, ENDPOINT_DIR_MASK = 0xFF, 0x80

if STATE == "missing":
    raise OSError("libusb-1.0.so: cannot open shared object file")


class USBError(Exception):
    pass


USBErrorAccess, USBErrorBusy, USBErrorNotFound = (
    type(f"USBError{name}", (USBError,), {}) for name in ("Access", "Busy", "NotFound")
)


def _phone():
    interface, phone = Mock(), Mock()
    interface.getClass.return_value = CLASS_VENDOR_SPEC
    interface.getSubClass.return_value, interface.getProtocol.return_value = 0x42, 1
    interface.iterEndpoints.return_value = [Mock(getAddress=lambda n=n: n) for n in (0x81, 0x01)]
    phone.iterSettings.return_value = [interface]
    phone.getSerialNumber.return_value = "USB123"
    phone.open.return_value.claimInterface.side_effect = USBErrorBusy
    if STATE == "forbidden":
        phone.open.side_effect = phone.getSerialNumber.side_effect = USBErrorAccess
    return phone


def USBContext():
    return Mock(getDeviceIterator=lambda **_: [] if STATE == "empty" else [_phone()])
