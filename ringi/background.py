"""The worker and the scheduler, as threads that a command starts and stops."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery.worker import state
from django.conf import settings
from django.db import close_old_connections, connection

from approvals.lifecycle.sweep import sweep
from audit import chain
from ringi.celery import app

SWEEP_SECONDS = 1
STOP_SECONDS = 5  # How long calls in progress get to end. Their leases cover the rest.
logger = logging.getLogger(__name__)


@contextmanager
def worker() -> Iterator[threading.Thread]:
    if not settings.REDIS_URL:
        app.conf.update(
            broker_url="memory://localhost",
            broker_transport_options={"polling_interval": 0.01},
            worker_prefetch_multiplier=0,
        )
    controller: Any = app.WorkController(
        without_heartbeat=True, without_mingle=True, without_gossip=True, use_eventloop=False
    )
    thread = threading.Thread(target=controller.start, name="worker", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        # As Celery's own signal handler does. Stopping it from this thread would race its loop.
        state.should_stop = 0  # type: ignore[assignment]
        thread.join(STOP_SECONDS)


@contextmanager
def scheduler() -> Iterator[threading.Thread]:
    """Not a Celery task, so that neither a busy worker nor a lost broker holds up deadlines."""
    done = threading.Event()

    def loop() -> None:
        while not done.is_set():
            started = time.monotonic()
            for job in (sweep, chain.seal):
                try:
                    job()
                except Exception as error:
                    logger.error("The %s failed, and will run again: %s", job.__name__, error)
            close_old_connections()
            done.wait(SWEEP_SECONDS - (time.monotonic() - started))
        connection.close()

    thread = threading.Thread(target=loop, name="scheduler", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        done.set()
        thread.join(STOP_SECONDS)
