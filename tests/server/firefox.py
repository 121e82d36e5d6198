"""Drives the system's Firefox by its own protocol, Marionette. Playwright needs a patched one."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

_PATIENCE = 120
#: Port 0 takes any free one. With no names to look up, Firefox reaches only this machine.
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
}


def _wait_for(read):
    deadline = time.monotonic() + _PATIENCE
    while not (value := read()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # Its greeting.
        self.command("NewSession")

    def _receive(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while (character := self._stream.read(1)) != b":":
            assert character, "Firefox closed the connection"
            length += character
        return json.loads(self._stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def _element(self, selector):
        found = self.command("FindElement", using="css selector", value=selector)
        (reference,) = found.values()
        return reference

    def click(self, selector):
        self.command("ElementClick", id=self._element(selector))

    def type(self, selector, keys):
        self.command("ElementSendKeys", id=self._element(selector), text=keys)

    def wait_until(self, selector, property_name, value):
        """Waits for the first element that matches to have this value."""
        script = "return document.querySelector(arguments[0])?.[arguments[1]]"
        arguments = [selector, property_name]
        _wait_for(lambda: self.command("ExecuteScript", script=script, args=arguments) == value)


@contextmanager
def started_firefox(program, profile):
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    port_file = profile / "MarionetteActivePort"
    with subprocess.Popen([program, "--headless", "--marionette", "--profile", profile]) as process:
        try:
            port = int(_wait_for(lambda: port_file.exists() and port_file.read_text()))
            with (
                socket.create_connection(("127.0.0.1", port), _PATIENCE) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()
