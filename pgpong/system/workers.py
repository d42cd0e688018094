"""Worker processes that start the same way on every system and never outlive their parent.

`ProcessPoolExecutor` would nearly do, but its workers share one result pipe, so one killed while
writing leaves it waiting for ever. Here each has its own pipe, which simply closes.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from types import ModuleType
from typing import Any, NamedTuple, NoReturn, Self

from pgpong.system import patches
from pgpong.system.errors import PgpongError, explaining_system_errors, users_code
from pgpong.system.signals import STOP_SIGNALS, handling
from pgpong.system.threads import one_thread

type Arguments = Callable[[], tuple[Any, ...]]
SPAWN = multiprocessing.get_context("spawn")


class WorkerDiedError(PgpongError):
    pass


def core_count() -> int:
    return os.process_cpu_count() or 1


def result_of[T](future: Future[T]) -> T:
    while not future.done():
        with suppress(TimeoutError):
            future.exception(0.1)  # Windows cannot interrupt a wait with no timeout.
    return future.result()


class _Failure(NamedTuple):
    """A job's error, on its way to the parent. Pickle drops a traceback, so that goes as text."""

    error: BaseException | None  # None if pickle cannot rebuild it.
    kind: type[BaseException]
    message: str
    trace: str

    @classmethod
    def of(cls, error: BaseException) -> Self:
        kind = next(filter(_survives_pickling, type(error).__mro__))
        trace = "".join(traceback.format_exception(error)).rstrip()
        return cls(error if _survives_pickling(error) else None, kind, str(error), trace)

    def throw(self) -> NoReturn:
        error = self.kind.__new__(self.kind) if self.error is None else self.error
        if self.error is None:
            error.args = (self.message,)
        if not isinstance(error, PgpongError | KeyboardInterrupt):
            error.add_note(f"\nThat came from a worker process:\n{self.trace}")
        with users_code():  # The worker has already explained any that were the system's.
            raise error


def _survives_pickling(value: object) -> bool:
    try:
        pickle.loads(pickle.dumps(value))
    except Exception:
        return False
    return True


class Workers(ThreadPoolExecutor):
    """An executor that runs `function(*common, *args)` in a process. `common` is sent only once."""

    def __init__(self, count: int, *common: Any) -> None:
        super().__init__(max(count, 1))
        self._common = common
        self._processes: list[BaseProcess] = []
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._closing = False
        self._starting = threading.Lock()
        if count:
            patches.refuse_any()
        for _ in range(count):
            self._idle.put(self._spawn())

    def submit[T](self, fn: Callable[..., T], /, *args: Any) -> Future[T]:  # type: ignore[override]
        if self._processes:
            return super().submit(self._call, fn, lambda: args, replace_dead=True)
        future: Future[T] = Future()
        try:
            future.set_result(fn(*self._common, *args))
        except PgpongError as error:
            future.set_exception(error)
        return future

    def later[T](self, function: Callable[..., T], arguments: Arguments) -> Callable[[], T]:
        """Queue a job, and return a function that waits for its result.

        `arguments` may wait for an earlier job. With no workers, the job is done on demand, here.
        """
        if self._processes:
            return partial(result_of, super().submit(self._call, function, arguments))
        unused = [arguments]  # Let go once used, or each job would keep all before it alive.
        return cache(lambda: function(*self._common, *unused.pop()()))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Stop at once, dropping unfinished work."""
        with self._starting:
            self._closing = True
        for process in self._processes:
            process.kill()
        super().shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()

    def _call[T](
        self, function: Callable[..., T], arguments: Arguments, replace_dead: bool = False
    ) -> T:
        # Not `pipe.send`: if that fails, the buffer that it leaves prints a BufferError at exit.
        job = pickle.dumps((function, arguments()))
        pipe = self._idle.get()
        try:
            pipe.send_bytes(job)
            result: T | _Failure = pipe.recv()
        except EOFError, OSError:
            with self._starting:
                if replace_dead and not self._closing:
                    pipe = self._spawn()  # So that a sweep's other trials can go on.
            raise WorkerDiedError(
                "A worker process died: it was killed, or ran out of memory."
            ) from None
        finally:
            self._idle.put(pipe)
        if isinstance(result, _Failure):
            result.throw()
        return result

    def _spawn(self) -> Any:
        ours, theirs = SPAWN.Pipe()
        process = SPAWN.Process(target=_serve, args=(theirs, self._common), daemon=True)
        # A spawned child runs its parent's script again, unless it is shown a blank one.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            with handling([signal.SIGINT], signal.SIG_IGN):  # Inherited: no tracebacks at start-up.
                process.start()
        finally:
            sys.modules["__main__"] = script
        theirs.close()
        self._processes.append(process)
        return ours


def _serve(pipe: Any, common: tuple[Any, ...]) -> None:
    for stop in STOP_SIGNALS:  # Stopping is the parent's business.
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
    try:
        with one_thread():
            while True:
                function, args = pipe.recv()
                try:
                    with explaining_system_errors():
                        result = function(*common, *args)
                except BaseException as error:
                    result = _Failure.of(error)
                pipe.send(result)
    except EOFError, OSError, KeyboardInterrupt:
        os._exit(1)  # The parent has gone. A normal exit would print ALE's complaints of leaks.


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
