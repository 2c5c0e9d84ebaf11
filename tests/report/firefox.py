"""Drives Debian's Firefox over Marionette, its own protocol, as Playwright needs a patched one."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE_SECONDS = 120
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


def eventually(get):
    """Returns what `get` gives, as soon as that is true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := get()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


class Firefox:
    """A Firefox is one tab. Its methods wait for the element that their CSS selector names."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()  # The greeting.
        self.send("NewSession", timeouts={"implicit": PATIENCE_SECONDS * 1000})

    def send(self, command, **parameters):
        text = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(text), text))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result and result.get("value")

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))

    def find(self, selector):
        (reference,) = self.send("FindElement", using="css selector", value=selector).values()
        return reference

    def text(self, selector):
        return self.send("GetElementText", id=self.find(selector))

    def click(self, selector):
        self.send("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self.find(selector), text=text)


@contextmanager
def started_firefox(program, folder):
    """Starts Firefox with its profile in `folder`, where it also saves what it downloads."""
    preferences = PREFERENCES | {"browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(list(each))[1:-1]});\n" for each in preferences.items())
    (folder / "user.js").write_text("".join(lines), "utf-8")
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(folder)}) as process:
        try:
            port_file = folder / "MarionetteActivePort"
            port = int(eventually(lambda: port_file.exists() and port_file.read_bytes()))
            with socket.create_connection(("127.0.0.1", port), 2 * PATIENCE_SECONDS) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
