"""The folder that holds the keys and, by default, the database."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

MIN_KEY = 32


@contextmanager
def _naming_the_setting() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        raise ImproperlyConfigured(f"RINGI_HOME can't be used: {error}") from None


@_naming_the_setting()
def folder() -> Path:
    home = Path(os.environ.get("RINGI_HOME") or ".ringi").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


@_naming_the_setting()
def key(name: str) -> str:
    """The key in that file, made on first use."""
    path = folder() / name
    if not path.exists():
        # Linked into place whole, so that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48) + "\n")
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    if len(secret := path.read_text().strip()) < MIN_KEY:
        raise ImproperlyConfigured(f"{path} should hold a key of {MIN_KEY} characters or more.")
    return secret
