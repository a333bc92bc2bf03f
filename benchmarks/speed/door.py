"""An HTTP client that adds next to nothing to what it times."""

import json
import time
from http.client import HTTPConnection
from typing import Any

IDLE_SECONDS = 2  # The server hangs up after five.


class Door:
    def __init__(self, port: int, **headers: str) -> None:
        self.connection, self.headers = HTTPConnection("127.0.0.1", port, timeout=90), headers
        self.used_at = time.monotonic()

    def send(self, path: str, body: object = None) -> bytes:
        """A POST if there is a body. Anything but success raises."""
        if time.monotonic() - self.used_at > IDLE_SECONDS:
            self.connection.close()
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, path, content, self.headers)
        response = self.connection.getresponse()
        answer, self.used_at = response.read(), time.monotonic()
        if response.status not in (200, 201):
            raise RuntimeError(f"{method} {path} answered {response.status}: {answer[:300]!r}")
        return answer

    def api(self, path: str, body: object = None) -> Any:
        return json.loads(self.send(f"/api/v1{path}", body))

    def ms(self, path: str, body: object = None) -> float:
        started = time.perf_counter()
        self.send(path, body)
        return 1000 * (time.perf_counter() - started)
