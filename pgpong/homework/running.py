"""Running a student's file as Python would, but not for ever."""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from unittest.mock import patch

from pgpong.system.errors import PgpongError

# Processor time, so that neither a busy machine nor a pause in the debugger counts.
CALL_SECONDS = 5.0
FILE_SECONDS = 15.0  # It may import large libraries.
MONITOR = 4  # One of the ids that `sys.monitoring` leaves free.

type Answers = dict[str, Any]


class EndlessLoop(BaseException):
    """Not an `Exception`, which the loop itself might catch."""


@contextmanager
def opened(file: Path) -> Iterator[Answers]:
    """Run the file, and yield what it defines. Meanwhile it can import the files beside it."""
    source = file.read_bytes()
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise PgpongError(f"{file} is saved as UTF-16, which Python cannot run. Save it as UTF-8.")
    module = ModuleType("__homework__")
    module.__file__ = str(file.resolve())
    sys.modules[module.__name__] = module  # Dataclasses and pickle look for it there.
    with patch.object(sys, "path", [str(file.resolve().parent), *sys.path]):
        try:
            within(FILE_SECONDS, exec, compile(source, module.__file__, "exec"), vars(module))
        except SyntaxError as error:
            where = file if error.filename in (None, module.__file__) else error.filename
            line = f" on line {error.lineno}" if error.lineno else ""
            raise PgpongError(f"{where} has a syntax error{line}: {error.msg}.") from None
        except (Exception, SystemExit, EndlessLoop) as error:
            raise PgpongError(f"{file} cannot be run. {describe(error, file)}") from None
        yield vars(module)


def within[T](seconds: float, function: Callable[..., T], *arguments: Any) -> T:
    """Call the function, and look at the clock each time that a loop goes round."""
    deadline, thread = time.thread_time() + seconds, threading.get_ident()

    def on_jump(code: CodeType, source: int, target: int) -> None:
        if target <= source and threading.get_ident() == thread and time.thread_time() > deadline:
            raise EndlessLoop(f"After {seconds:g} s, a loop does not seem to end")

    sys.monitoring.use_tool_id(MONITOR, "pgpong check")
    try:
        sys.monitoring.register_callback(MONITOR, sys.monitoring.events.JUMP, on_jump)
        sys.monitoring.set_events(MONITOR, sys.monitoring.events.JUMP)
        return function(*arguments)
    finally:
        sys.monitoring.free_tool_id(MONITOR)


def describe(error: BaseException, file: Path) -> str:
    """In one line, with the last place in the student's own files that it passed through."""
    where, file = "", file.resolve()
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename) == file:
            where = f" on line {frame.lineno}"
        elif Path(frame.filename).parent == file.parent:
            where = f" on line {frame.lineno} of {Path(frame.filename).name}"
    if isinstance(error, EndlessLoop):
        return f"{error}{where}."
    message = " ".join(str(error).split())[:200]
    return f"It raised {type(error).__name__}{where}: {message}"
