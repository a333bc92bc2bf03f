"""One request to the server, sent again where that is safe."""

import ssl
import time
from functools import cache
from typing import Any, TypeVar

import httpx2

from ringi_client import _json
from ringi_client._errors import ApiError, RingiError, Unavailable
from ringi_client._replies import Reply
from ringi_client._steps import Step, Steps, sleep

R = TypeVar("R", bound=Reply)
REPLY_SECONDS = 40  # A submission may wait for the server to read its target.
NEVER_LEFT = (httpx2.ConnectError, httpx2.ConnectTimeout)


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Http:
    def __init__(self, url: str, token: str, retry_for: float) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"Ringi's URL must begin with http:// or https://, not {url!r}.")
        self._url, self._token, self._retry_for = url.rstrip("/"), token.strip(), retry_for

    def request(
        self,
        reply: type[R],
        path: str,
        body: dict[str, Any] | None = None,
        *,
        repeatable: bool = True,
        **query: Any,
    ) -> Steps[R]:
        """A POST if there is a body. Fields that are None are left out."""
        send = self._send(path, body, {name: value for name, value in query.items() if value})
        pause, deadline = 0.1, None
        while True:
            failure: RingiError
            try:
                response: httpx2.Response = yield send
            except httpx2.RequestError as error:
                failure = Unavailable(f"Ringi at {self._url} did not answer: {error!r}")
                may_retry = repeatable or isinstance(error, NEVER_LEFT)
            else:
                if response.is_success:
                    return self._read(reply, response)
                failure = self._problem(response)
                may_retry = response.status_code == 429 or (repeatable and response.is_server_error)
            deadline = deadline or time.monotonic() + self._retry_for
            if not may_retry or (left := deadline - time.monotonic()) <= 0:
                raise failure
            yield sleep(min(pause, left))
            pause = min(pause * 2, 2)

    def _send(self, path: str, body: dict[str, Any] | None, query: dict[str, Any]) -> Step:
        """A connection for each request, so that a client can cross forks and event loops."""
        if not (self._token.isascii() and self._token.isprintable() and self._token):
            raise RingiError("Set RINGI_TOKEN to what `ringi token create --agent NAME` prints.")
        url = httpx2.URL(f"{self._url}/api/v1{path}", params=query)
        request: dict[str, Any] = {"method": "GET", "url": url}
        if body is not None:
            given = {name: value for name, value in body.items() if value is not None}
            request |= {"method": "POST", "content": _json.dump(given).encode()}
        options: dict[str, Any] = {
            "headers": {
                "Authorization": f"Bearer {self._token}",
                "Content-Type": "application/json",
            },
            "timeout": httpx2.Timeout(REPLY_SECONDS + query.get("wait", 0), connect=5),
            "verify": _tls(),
            # A proxy can't reach this machine's loopback, and shouldn't be sent the token.
            "trust_env": url.host not in ("localhost", "127.0.0.1", "::1"),
        }

        def blocking() -> httpx2.Response:
            with httpx2.Client(**options) as client:
                return client.request(**request)

        async def awaiting() -> httpx2.Response:
            async with httpx2.AsyncClient(**options) as client:
                return await client.request(**request)

        return Step(blocking, awaiting)

    def _read(self, reply: type[R], response: httpx2.Response) -> R:
        try:
            return reply.model_validate(_json.load(response.content))
        except ValueError as error:
            raise Unavailable(f"What answered at {self._url} is not Ringi.") from error

    def _problem(self, response: httpx2.Response) -> RingiError:
        try:
            detail = str(response.json()["detail"])
        except (ValueError, LookupError, TypeError):
            detail = response.reason_phrase
        if response.is_client_error:
            return ApiError(response.status_code, detail)
        return Unavailable(f"Ringi at {self._url} answered {response.status_code}: {detail}")
