"""The folder that holds the keys and, by default, the database."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def folder() -> Path:
    home = Path(os.environ.get("RINGI_HOME") or ".ringi").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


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
    return path.read_text().strip()
