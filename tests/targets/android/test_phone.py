"""Each phone that can't be used gives one message that says what to do."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conformance.choices import Transport
from conformance.errors import DeviceError
from conformance.targets.android import NO_PHONE_ADVICE, Attached, attached, open_phone
from conformance.targets.android.shim import records
from tests.phone.config import SERIAL, Plant
from tests.phone.locked import start_locked_phone
from tests.support import ROOT


def refusal(serial=SERIAL, transport="direct", library=None):
    with pytest.raises(DeviceError) as raised, open_phone(serial, Transport(transport), library):
        pass
    return str(raised.value)


def fake_usb(state):
    return {"FAKE_USB": state, "PYTHONPATH": f"{ROOT}:{ROOT / 'tests/phone/fake_usb'}"}


def test_no_phone(phone, transport):
    environment = fake_usb("empty") | {"ANDROID_SERIAL": ""}
    assert phone.call(attached, Transport(transport), **environment) == []
    assert NO_PHONE_ADVICE in phone.call(refusal, "R5CT; reboot", transport, **environment)


def test_an_unknown_serial_is_shown_the_known_ones(phone):
    assert phone.call(attached, Transport.SERVER) == [Attached(SERIAL, "device")]
    assert f"Use one of: {SERIAL}" in phone.call(refusal, "R5CT", "server")


def test_nothing_at_the_address(phone, transport):
    assert "Check the address" in phone.call(refusal, "127.0.0.1:1", transport)


def locked_refusals():
    """All at once, since each waits ten seconds for an answer."""
    with ThreadPoolExecutor(4) as pool:
        for transport in ("server", "direct"):  # Starts the server and makes the key first.
            attached(Transport(transport))
        waits = {
            (state, transport): pool.submit(refusal, start_locked_phone(state), transport)
            for state in ("unauthorized", "offline")
            for transport in ("server", "direct")
        }
    return {key: wait.result() for key, wait in waits.items()}


def test_unauthorized_and_offline_phones(phone):
    advice = {"unauthorized": "Always allow", "offline": "Plug the phone in again"}
    for (state, _), message in phone.call(locked_refusals, **fake_usb("empty")).items():
        assert state in message
        assert advice[state] in message


@pytest.mark.parametrize(
    ("state", "advice"),
    [("missing", "install libusb"), ("busy", "adb kill-server"), ("forbidden", "udev rules")],
)
def test_usb_troubles(phone, state, advice):
    assert advice in phone.call(refusal, "USB123", **fake_usb(state))


def test_a_phone_on_the_network_needs_no_libusb(phone):
    phones = phone.call(attached, Transport.DIRECT, **fake_usb("missing"))
    assert phones == [Attached(SERIAL, "device")]


def without_adb(function, *arguments):
    os.environ["PATH"] = str(Path.home())
    return function(*arguments)


def test_only_the_server_transport_needs_the_adb_program(phone):
    assert "platform-tools" in phone.call(without_adb, refusal, SERIAL, "server")
    assert phone.call(without_adb, attached, Transport.AUTO) == [Attached(SERIAL, "device")]


def test_the_adb_key_is_made_private_and_a_broken_one_is_kept(phone):
    phone.call(attached, Transport.DIRECT)
    key = phone.folder / ".android" / "adbkey"
    assert key.stat().st_mode & 0o077 == 0
    key.write_text("not a key")
    assert "move it away" in phone.call(refusal)
    assert key.read_text() == "not a key"


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"api_level": 26}, "Android 8.1"),
        ({"abis": "riscv64"}, "arm64-v8a"),
        ({"abis": "armeabi-v7a,armeabi"}, "the shim didn't start"),
        ({"has_nnapi": False}, "can't load NNAPI"),
        ({"devices": ()}, "lists no device"),
        ({"plants": (Plant("abort", function="_getDeviceCount"),)}, "SIGABRT"),
        ({"storage_bytes": 4096}, "Free some space"),
    ],
)
def test_a_phone_that_cant_run_nnapi(start_phone, options, advice):
    phone = start_phone(**options)
    assert advice in phone.call(refusal)
    assert phone.files() == []


@pytest.mark.parametrize("library", ["/no/such'; touch /data/local/tmp/x #$(id)", "libc.so"])
def test_a_wrong_library_is_named(phone, transport, library):
    message = phone.call(refusal, SERIAL, transport, library)
    assert library in message
    assert "--nnapi-library" in message
    assert phone.files() == []


def as_a_newer_host():
    records.PROTOCOL_VERSION += 1
    return refusal()


def test_a_shim_of_another_version(phone):
    message = phone.call(as_a_newer_host)
    assert f"the shim speaks protocol version {records.PROTOCOL_VERSION}" in message
    assert "Install nnapi-conformance again" in message
    assert phone.files() == []
