"""The latest seal, noted outside the database, where cutting the log short doesn't reach."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from pydantic import AwareDatetime, BaseModel

from audit.log import is_authentic
from audit.models import Event, Seal


class Head(BaseModel):
    database: str
    log: str
    number: int
    hash: str
    through: int
    at: AwareDatetime


def path() -> Path:
    return Path(settings.HOME) / "audit.head"


def log_id() -> str:
    return str(Event.objects.order_by("seq").values_list("nonce", flat=True).first())


def _database() -> str:
    return os.path.basename(str(settings.DATABASES["default"]["NAME"]))


def lost() -> Head | None:
    """The noted seal, if the database no longer has it and no restore accounts for that."""
    try:
        head = Head.model_validate_json(path().read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if Seal.objects.filter(number=head.number, hash=head.hash).exists():
        return None
    if head.database != _database() and head.log != log_id():
        return None  # The home has moved on to another database, as from SQLite to PostgreSQL.
    restores = Event.objects.filter(name="log.restored", at__gt=head.at)
    return None if any(map(is_authentic, restores)) else head


def advance(seal: Seal) -> None:
    """Never past a loss, or the next seal would hide it."""
    if lost():
        return
    head = Head(
        database=_database(),
        log=log_id(),
        number=seal.number,
        hash=seal.hash,
        through=seal.through,
        at=seal.at,
    )
    draft = path().with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    with suppress(OSError):  # A home may be read-only.
        draft.write_text(head.model_dump_json())
        draft.replace(path())
