"""Writing a file so that it is either wholly there or untouched, whatever happens."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pgpong.plumbing.errors import PgpongError

PARTIAL = ".pgpong-partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. Once it is safely on disk, it takes the place of `path`."""
    partial = path.with_name(f".{path.name}{PARTIAL}")
    try:
        yield partial
        _sync(partial, os.O_RDWR)
        _rename(partial, path)
        if sys.platform != "win32":  # Windows cannot open a folder, and journals the rename itself.
            with suppress(OSError):  # Nor can some network drives.
                _sync(path.parent, os.O_RDONLY)
    except OSError as error:
        cause = error.strerror or error
        raise PgpongError(
            f"Cannot write {path}: {cause}. Fix that and run the command again."
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _rename(source: Path, target: Path) -> None:
    for _ in range(10):
        with suppress(PermissionError):  # Windows refuses while another program reads the target.
            return os.replace(source, target)
        time.sleep(0.05)
    os.replace(source, target)
