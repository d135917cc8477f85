"""Headless Firefox, steered through its own Marionette protocol, since Playwright cannot."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}


@contextmanager
def firefox(program, profile):
    """Give a function that sends a WebDriver command and returns its value."""
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet) as process:
        try:
            address = ("127.0.0.1", _port(process, profile / "MarionetteActivePort"))
            with socket.create_connection(address, 120) as line, line.makefile("rwb") as stream:
                _receive(stream)  # The greeting.
                _send(stream, "NewSession", timeouts={"script": 120_000})
                yield lambda name, **parameters: _send(stream, name, **parameters)
        finally:
            process.terminate()


def _port(process, file):
    while not (file.exists() and file.read_text()):
        assert process.poll() is None, "Firefox did not start"
        time.sleep(0.05)
    return int(file.read_text())


def _send(stream, name, **parameters):
    message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
    stream.write(b"%d:%b" % (len(message), message))
    stream.flush()
    _, _, error, result = _receive(stream)
    assert not error, error
    return result.get("value")


def _receive(stream):
    length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
    return json.loads(stream.read(int(length)))
