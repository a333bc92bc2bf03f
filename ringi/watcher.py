"""One poll of the database for all of a process's long polls, none of which holds a thread."""

import asyncio
import logging
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import Error, close_old_connections

POLL_SECONDS = 0.03
MAX_PAUSE = 0.5
logger = logging.getLogger(__name__)


class Watcher:
    def __init__(self, ready: Callable[[Collection[str]], set[str]]) -> None:
        self.is_closing = False
        self._ready = ready
        self._waiters: dict[asyncio.Event, str] = {}
        self._task: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "watcher")

    async def wait(self, id: str, seconds: float) -> None:
        """Return when `id` is ready, the time is up, or the server is stopping."""
        event = asyncio.Event()
        self._waiters[event] = id
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._watch())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(event.wait(), seconds)
        finally:
            del self._waiters[event]

    async def _watch(self) -> None:
        loop = asyncio.get_running_loop()
        pause = POLL_SECONDS
        while self._waiters:
            await asyncio.sleep(pause)  # First, as a waiter has only just been told "not yet".
            started = loop.time()
            ready = await loop.run_in_executor(self._thread, self._poll, {*self._waiters.values()})
            for event, id in self._waiters.items():
                if id in ready or self.is_closing:
                    event.set()
            # A poll for a thousand is slow. This keeps it to about a tenth of the time.
            pause = min(max(POLL_SECONDS, 10 * (loop.time() - started)), MAX_PAUSE)

    def _poll(self, ids: set[str]) -> set[str]:
        try:
            return self._ready(ids)
        except Error as error:
            logger.error("Long polls are answered early, as the database failed: %s", error)
            return ids
        finally:
            close_old_connections()
