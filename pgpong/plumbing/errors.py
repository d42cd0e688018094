"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class PgpongError(Exception):
    """Something that the user can put right. The message names the cause and the fix."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise PgpongError(
            f'That needs an extra. In pgpong\'s folder, run: pip install ".[{extra}]"'
        ) from None
