"""What every command does first."""

import fcntl
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

MIGRATION_LOCK = 0x52494E47


def boot(*, migrate: bool = False, part: bool = False) -> None:
    """Start Django. A new database gets its tables; an older one only if `migrate` says so.

    A `part` is a process that stays, beside others that need the same keys.
    """
    _check_agents_package()
    os.environ["DJANGO_SETTINGS_MODULE"] = "ringi.settings"
    try:
        django.setup()
    except ValueError as error:
        raise click.ClickException(f"A setting can't be read: {error}") from None
    sys.path.append(os.getcwd())  # For `python` tools. Last, so that it shadows nothing.
    with _migration_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if executor.loader.applied_migrations and not migrate:
                raise click.ClickException("The database needs upgrading. Run `ringi migrate`.")
            call_command("migrate", verbosity=0, skip_checks=True)
        _check_audit_key(part)


def _check_agents_package() -> None:
    spec = importlib.util.find_spec("agents")
    folder = Path(spec.origin).parent if spec and spec.origin else None
    is_ours = folder and folder.parent == Path(__file__).parents[2]
    if not folder or not is_ours or (folder / "run.py").exists():
        raise click.ClickException(
            f"The package `agents` at {folder} is not Ringi's alone. The OpenAI Agents SDK uses"
            " that name too, so install the server in a virtual environment of its own."
        )


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Processes that start together must not each migrate."""
    if connection.vendor == "postgresql":
        import psycopg

        try:
            # Not from the pool, which would answer a wrong address with a bare time-out.
            direct = psycopg.connect(**connection.get_connection_params())
        except psycopg.Error as error:
            raise click.ClickException(f"The database can't be reached: {error}") from None
        with direct:
            direct.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            yield
    else:
        with open(settings.HOME / "migrate.lock", "w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield


def _check_audit_key(part: bool) -> None:
    """With another key, a worker would find every approval forged, and spoil the log."""
    from audit import chain, log
    from audit.models import Event

    seqs = Event.objects.order_by("seq").values_list("seq", flat=True)
    ends = [seq for seq in (seqs.first(), seqs.last()) if seq is not None]
    if part and not ends:  # An empty log would let the next process in with any key.
        with transaction.atomic():
            log.record("log.opened", log.SYSTEM)
    if ends and not any(chain.are_authentic([seq]) for seq in ends):
        raise click.ClickException(
            f"Event {ends[0]} of the audit log was altered, or not written with"
            f" {settings.HOME}/audit.key. Every process needs a RINGI_HOME with the same keys."
        )
