"""Requests to stop: Ctrl-C, a shutdown, a closed terminal."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def handling(signals: Iterable[signal.Signals], handler: Any) -> Iterator[None]:
    """Use `handler` for a while, except for signals that are being ignored, as under `nohup`."""
    if threading.current_thread() is not threading.main_thread():
        signals = []  # Python gives signals to the main thread alone.
    wanted = [s for s in signals if signal.getsignal(s) != signal.SIG_IGN or s == signal.SIGINT]
    before = {s: signal.signal(s, handler) for s in wanted}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


@contextmanager
def _holding_console_open(on_close: Callable[[], None]) -> Iterator[None]:
    """Windows ends a process as soon as its handler for a closed console returns: make it wait."""
    if sys.platform == "win32":
        import ctypes

        done = threading.Event()

        def handler(event: int) -> bool:
            if event < 2:  # Ctrl-C and Ctrl-Break, which arrive as signals.
                return False
            on_close()
            done.wait()  # Windows allows five seconds.
            return True

        callback = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(callback, True)
        try:
            yield
        finally:
            done.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(callback, False)
    else:
        yield


class Stop:
    """Holds a request to stop until the run is whole: half an update cannot be resumed."""

    def __init__(self) -> None:
        self.asked = False
        self._allowed = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        with handling(STOP_SIGNALS, self._ask), _holding_console_open(self._ask_later):
            yield

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """In here, a request raises `KeyboardInterrupt` at once."""
        self._allowed = True
        try:
            if self.asked:
                self._ask()
            yield
        finally:
            self._allowed = False

    def _ask_later(self) -> None:
        self.asked = True
        signal.raise_signal(signal.SIGINT)  # For the main thread, if it is waiting.

    def _ask(self, *_: object) -> None:
        self.asked = True
        if self._allowed:
            self._allowed = False
            raise KeyboardInterrupt
