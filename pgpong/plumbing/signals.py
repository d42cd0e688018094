"""Requests to stop: Ctrl-C, a shutdown, a closed terminal."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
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


class Stop:
    """Holds a request to stop until the run is whole: half an update cannot be resumed."""

    def __init__(self) -> None:
        self.asked = False
        self._allowed = False

    def listening(self) -> AbstractContextManager[None]:
        return handling(STOP_SIGNALS, self._ask)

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

    def _ask(self, *_: object) -> None:
        self.asked = True
        if self._allowed:
            self._allowed = False
            raise KeyboardInterrupt
