"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager

from pgpong.system.output import python_command


class PgpongError(Exception):
    """Something that the user can put right. The message names the cause and the fix."""


@contextmanager
def explaining_system_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Nobody is left to read an explanation.
    except OSError as error:
        where = error.filename or "System error"
        raise PgpongError(f"{where}: {error.strerror or error}.") from None


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        install = python_command("-m", "pip", "install", "-e", f".[{extra}]")
        raise PgpongError(f"That needs an extra. In pgpong's folder, run: {install}") from None
