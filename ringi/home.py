"""The folder that holds the keys and, by default, the database."""

import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from audit.keys import Key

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
def keys(name: str) -> list[Key]:
    """The key in that file, made on first use, and then those that it replaced."""
    path = folder() / name
    if not path.exists():
        # Linked into place whole, so that processes which start together agree on one key.
        with _draft([]) as draft, suppress(FileExistsError):
            os.link(draft, path)
    lines = path.read_text().strip().splitlines() or [""]
    retired = [re.fullmatch(r"(.+) through (\d+)", line.strip()) for line in lines[1:]]
    if len(lines[0]) < MIN_KEY or not all(retired):
        raise ImproperlyConfigured(
            f"{path} should hold a key of {MIN_KEY} characters or more, and below it only what"
            " `ringi rotate` wrote."
        )
    return [Key(lines[0].strip()), *(Key(each[1], int(each[2])) for each in retired if each)]


@_naming_the_setting()
def rotate(name: str, through: int) -> None:
    current, *older = keys(name)
    with _draft([Key(current.secret, through), *older]) as draft:
        os.replace(draft, folder() / name)
    descriptor = os.open(folder(), os.O_RDONLY)
    os.fsync(descriptor)
    os.close(descriptor)


@contextmanager
def _draft(retired: list[Key]) -> Iterator[str]:
    """A file with a new key."""
    lines = [secrets.token_urlsafe(48), *(f"{key.secret} through {key.through}" for key in retired)]
    descriptor, name = tempfile.mkstemp(dir=folder())
    try:
        with open(descriptor, "w") as file:
            file.write("\n".join(lines) + "\n")
            file.flush()
            os.fsync(descriptor)
        yield name
    finally:
        Path(name).unlink(missing_ok=True)
