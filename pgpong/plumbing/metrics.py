"""`metrics.csv`: a copy of the history for other programs. pgpong never depends on it."""

import time
from contextlib import suppress
from pathlib import Path

from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.files import write
from pgpong.plumbing.history import HEADER, History

RETRY_SECONDS = 30


class MetricsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows = 0
        self._stamp: tuple[int, int] | None = None  # Of the file as we left it.
        self._retry_at = 0.0

    def update(self, history: History, final: bool = False) -> None:
        """Bring the file up to date. If a spreadsheet has it locked, catch up later."""
        if time.monotonic() < self._retry_at and not final:
            return
        try:
            if not self.path.exists() or self._stamp != self._stat():
                self._rewrite((HEADER + history.csv()).encode())
            elif len(history) > self._rows:
                with self.path.open("ab") as file:
                    file.write(history.csv(self._rows).encode())
            self._rows, self._stamp = len(history), self._stat()
        except (OSError, PgpongError):
            self._stamp, self._retry_at = None, time.monotonic() + RETRY_SECONDS

    def _rewrite(self, ours: bytes) -> None:
        with suppress(FileNotFoundError):
            found = self.path.read_bytes()
            if not (ours.startswith(found) or found.startswith(ours)):  # Someone has edited it.
                names = (
                    self.path.with_name(f"metrics-edited-{n}.csv") for n in range(1, 1_000_000)
                )
                self.path.rename(next(name for name in names if not name.exists()))
        write(self.path, ours)

    def _stat(self) -> tuple[int, int]:
        stat = self.path.stat()
        return stat.st_size, stat.st_mtime_ns
