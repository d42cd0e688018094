"""Writing a file so that it is either wholly there or untouched, whatever happens."""

import itertools
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pgpong.system.errors import PgpongError, is_users

PARTIAL = ".pgpong-partial"


class CannotWriteError(PgpongError):
    cause = ""  # In the system's words, such as "No space left on device".


@contextmanager
def replacing(path: Path, guard: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """Yield a path to write to. Once it is safely on disk, it takes the place of `path`.

    `guard` is called at the last moment, and may raise to leave `path` as it is.
    """
    partial = path.with_name(f".{path.name[:100]}.{os.getpid()}{PARTIAL}")
    try:
        yield partial
        _sync(partial, os.O_RDWR)
        guard()
        _rename(partial, path)
        if sys.platform != "win32":  # Windows cannot open a folder, and journals the rename itself.
            with suppress(OSError):  # Nor can some network drives.
                _sync(path.parent, os.O_RDONLY)
    except OSError as error:
        if is_users(error):  # Their agent may be playing for a video.
            raise
        raise _cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write(path: Path, data: bytes, guard: Callable[[], None] = lambda: None) -> None:
    with replacing(path, guard) as partial:
        partial.write_bytes(data)


def unused(path: Path) -> Path:
    """The first of name-1.suffix, name-2.suffix... that does not exist."""
    names = (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_output(path: Path, kinds: tuple[str, ...]) -> None:
    """Refuse a place that a file cannot go, before any time is spent on making it."""
    if path.suffix.lower() not in kinds:
        raise PgpongError(f"Cannot write {path}: its name must end in {' or '.join(kinds)}.")
    if not path.parent.is_dir():
        raise PgpongError(f"The folder {path.parent} does not exist. Make it, or change --out.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise PgpongError(
            f"Cannot write {path}: it is a folder, or its folder is read-only. Give another --out."
        )


def check_room(path: Path, size: int) -> None:
    """Make a new file of this size and remove it: only that finds every kind of full disk."""
    try:
        path.touch(exist_ok=False)
        try:
            path.write_bytes(os.urandom(size))  # Zeros might be compressed away.
            _sync(path, os.O_RDWR)
        finally:
            path.unlink()
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> CannotWriteError:
    cause = error.strerror or str(error)
    ours = CannotWriteError(f"Cannot write {path}: {cause}. Fix that and run the command again.")
    ours.cause = cause
    return ours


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
