"""Checking where a picture is to go, before any time is spent on it."""

import os
from pathlib import Path

from pgpong.plumbing.errors import PgpongError

IMAGES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_output(path: Path, kinds: tuple[str, ...]) -> None:
    if path.suffix.lower() not in kinds:
        raise PgpongError(f"Cannot write {path}: its name must end in {' or '.join(kinds)}.")
    if not path.parent.is_dir():
        raise PgpongError(f"The folder {path.parent} does not exist. Make it, or change --out.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise PgpongError(
            f"Cannot write {path}: it is a folder, or its folder is read-only. Change --out."
        )
