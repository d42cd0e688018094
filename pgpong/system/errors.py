"""The one error that users are meant to see, and telling it from an error in their own code."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from pgpong.system.output import python_command

LESSON = r"pgpong\.(?!api|_)\w+|pgpong\.learners\.\w+"  # The modules that students edit.


class PgpongError(Exception):
    """Something that the user can put right. The message names the cause and the fix."""


@contextmanager
def users_code() -> Iterator[None]:
    """Call a user's function in here, so that whatever it raises keeps its type and traceback."""
    try:
        yield
    except OSError as error:
        vars(error)["from_users_code"] = True
        raise


def is_users(error: OSError) -> bool:
    """Whether it came out of `users_code`, or out of the lesson, which opens no file of its own."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = [frame.f_globals.get("__name__", "") for frame in frames]
    innermost = next(name for name in reversed(modules) if name.startswith("pgpong."))
    return "from_users_code" in vars(error) or bool(re.fullmatch(LESSON, innermost))


@contextmanager
def explaining_system_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Nobody is left to read an explanation.
    except OSError as error:
        if is_users(error):
            raise
        where = error.filename or "System error"
        raise PgpongError(f"{where}: {error.strerror or error}.") from None


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        install = python_command("-m", "pip", "install", "-e", f".[{extra}]")
        raise PgpongError(f"That needs an extra. In pgpong's folder, run: {install}") from None
