"""An optional copy of the games for TensorBoard."""

import math
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from pgpong.storage.history import HEALTH, Table
from pgpong.system.errors import needing_extra

LOGGED = ("score", "length", *HEALTH)


class TensorBoard:
    def __init__(self, folder: Path) -> None:
        with needing_extra("tensorboard"):
            from tensorboardX import SummaryWriter
        self._kind, self._path = SummaryWriter, folder / "tensorboard"

    def open(self, steps: int) -> AbstractContextManager[Any]:
        # Games that a hard kill lost will be played and logged again, so hide the old copies.
        self._writer: Any = self._kind(str(self._path), purge_step=steps + 1, flush_secs=10)
        return self._writer  # type: ignore[no-any-return]

    def add(self, games: Table, start: int) -> None:
        for row in range(start, len(games)):
            for name in LOGGED:
                if not math.isnan(value := games[name][row]):
                    self._writer.add_scalar(name, value, int(games["steps"][row]))
