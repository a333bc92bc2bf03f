"""What `Ringi.call` says about the gated calls inside it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

from ringi_client import _json


@dataclass(frozen=True)
class Scope:
    run_id: str | None = None
    key: str | None = None
    on_behalf_of: str | None = None
    reason: str | None = None


_current: ContextVar[Scope] = ContextVar("ringi_scope")


def current() -> Scope:
    return _current.get(Scope())


@contextmanager
def entered(scope: Scope) -> Iterator[None]:
    token = _current.set(scope)
    try:
        yield
    finally:
        _current.reset(token)


def of_tool_call(run_id: str | None, *identity: object) -> Scope:
    """For an adapter. Providers reuse call ids, so it takes more than one to identify a call."""
    scope = current()
    key = hashlib.sha256(_json.dump([run_id, identity]).encode()).hexdigest()
    return replace(scope, run_id=scope.run_id or run_id, key=key)
