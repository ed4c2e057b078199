"""Drives headless Chromium through its DevTools pipe, so that a test can press real keys."""

import json
import os
import shutil
import subprocess
import time

CHROMIUM = shutil.which("chromium")
_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--window-size=1400,900", "--remote-debugging-pipe"),
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
_KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "ArrowDown": 40}


class Browser:
    def __init__(self, profile):
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null', "-", CHROMIUM, *_FLAGS, f"--user-data-dir={profile}"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.count, self.unread, self.session, self.faults = 0, b"", {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", **target, flatten=True)
        self.send("Runtime.enable")
        self.send("Log.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def send(self, method, **params):
        self.count += 1
        self.process.stdin.write(
            json.dumps({"id": self.count, "method": method, "params": params, **self.session}).encode()
        )
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                more = self.process.stdout.read1()
                assert more, "Chromium has ended"
                self.unread += more
            text, _, self.unread = self.unread.partition(b"\0")
            message = json.loads(text)
            if message.get("method") in ("Runtime.exceptionThrown", "Log.entryAdded"):
                self.faults.append(message["params"])
            if message.get("id") == self.count:
                assert "error" not in message, message
                return message["result"]

    def open(self, page):
        self.send("Page.navigate", url=page.as_uri())
        self.wait_for(f"location.href === '{page.as_uri()}' && document.readyState === 'complete'")

    def evaluate(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_for(self, condition):
        for _ in range(1200):
            if self.evaluate(condition):
                return
            time.sleep(0.05)
        raise AssertionError(f"never true: {condition}")

    def press(self, key):
        for type in "rawKeyDown", "keyUp":
            self.send("Input.dispatchKeyEvent", type=type, key=key, code=key, windowsVirtualKeyCode=_KEY_CODES[key])

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.communicate()
