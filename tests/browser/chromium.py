"""Drives headless Chromium through its DevTools pipe: JSON messages ended by a zero byte."""

import json
import subprocess


class Chromium:
    def __init__(self, profile):
        # Chromium listens on descriptor 3 and answers on 4. Its sandbox refuses to run as root, as CI does.
        flags = (
            "--headless --no-sandbox --disable-gpu --disable-background-networking --remote-debugging-pipe"
        )
        self.process = subprocess.Popen(
            ["sh", "-c", f'exec chromium {flags} --user-data-dir="$0" 3<&0 4>&1 >/dev/null 2>&1', profile],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread, self.events, self.calls, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Network.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has exited"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.calls:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width):
        """Returns every address that the page asked for, itself included."""
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False
        )
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()
        return {event["request"]["url"] for event in self.seen("Network.requestWillBeSent")}

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def close(self):
        self.process.stdin.close()
        self.process.wait()
        self.process.stdout.close()
