"""A stopwatch that does not count time for which the machine was asleep."""

import threading
import time
from typing import Self

TICK = 0.25
LONGEST_GAP = 3.0  # A ticking thread that is this late was suspended.


class Stopwatch:
    def __init__(self) -> None:
        self._reading = (0.0, time.monotonic())
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._tick, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()

    @property
    def seconds(self) -> float:
        return self._read()[0]

    def _read(self) -> tuple[float, float]:
        (seconds, then), now = self._reading, time.monotonic()
        return seconds + (now - then if now - then < LONGEST_GAP else 0), now

    def _tick(self) -> None:
        while not self._stopped.wait(TICK):
            self._reading = self._read()
