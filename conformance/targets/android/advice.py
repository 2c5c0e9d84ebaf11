"""What to tell someone whose phone can't be used."""

NO_PHONE_ADVICE = (
    "Attach a phone with a USB data cable and turn on Settings > Developer options > "
    "USB debugging, or give the HOST:PORT of one on the network."
)
INSTALL_ADB = "Install Android's platform-tools, and put its `adb` on the PATH"
_ALLOW = (
    'Unlock the phone, tick "Always allow from this computer" in its "Allow USB debugging?" '
    "dialog, accept that, and try again."
)

_BY_STATE = {
    "device": "",
    "unauthorized": _ALLOW,
    "authorizing": _ALLOW,
    "offline": "Plug the phone in again, or turn its USB debugging off and on.",
    "unreachable": (
        "Check the address, and that the phone listens there (`adb tcpip 5555`). "
        "Wireless debugging needs `adb pair` first, and the adb program."
    ),
    "no permissions": (
        "Let your user open the USB device. On Linux, install Android's udev rules, "
        "join the plugdev group, and plug the phone in again."
    ),
    "busy": (
        "Another program holds the phone's USB interface, usually an adb server. "
        "Use `--transport server`, or stop that server with `adb kill-server`."
    ),
}


def advice_for(state: str) -> str:
    """Empty for a usable phone. adb's other states are recovery, sideload and the like."""
    return _BY_STATE.get(state, "Boot the phone into Android, with USB debugging on.")
