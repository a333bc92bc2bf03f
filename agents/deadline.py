"""A total deadline for a blocking call. Socket time-outs start again with every byte."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from django.db import close_old_connections, connections

T = TypeVar("T")


def attempt(call: Callable[[], T], seconds: float) -> Future[T]:
    """Wait for `call` that long. If the future is not done by then, the call goes on unwatched."""
    future: Future[T] = Future()

    def work() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)
        finally:
            connections.close_all()

    close_old_connections()  # A slow call must not keep a pooled connection from others.
    threading.Thread(target=work, daemon=True).start()
    wait([future], seconds)
    return future
