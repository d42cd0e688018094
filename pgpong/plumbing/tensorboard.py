"""An optional copy of the history for TensorBoard."""

import math
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from pgpong.plumbing.errors import needing_extra
from pgpong.plumbing.history import History

LOGGED = ("score", "length", "entropy", "value_error")


class TensorBoard:
    def __init__(self, folder: Path) -> None:
        with needing_extra("tensorboard"):
            from tensorboardX import SummaryWriter
        self._kind, self._path = SummaryWriter, folder / "tensorboard"

    def open(self, steps: int) -> AbstractContextManager[Any]:
        # Games that a hard kill lost will be played and logged again, so hide the old copies.
        self._writer: Any = self._kind(str(self._path), purge_step=steps + 1, flush_secs=10)
        return self._writer  # type: ignore[no-any-return]

    def add(self, history: History, start: int) -> None:
        for row in range(start, len(history)):
            for name in LOGGED:
                if not math.isnan(value := history[name][row]):
                    self._writer.add_scalar(name, value, int(history["steps"][row]))
