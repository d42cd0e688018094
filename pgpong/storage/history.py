"""A run's record: a table of its finished games, and a table of the points as they were played.

A good agent's games are so long that they lag far behind it, so its progress is read from points.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from pgpong.atari.emulator import POINTS, Result
from pgpong.checkpoint import Checkpoint
from pgpong.sparse import Floats

HEALTH = ("entropy", "value_error", "kl", "clipped")
GAME_COLUMNS = ("steps", "seconds", "score", "won", "lost", "length", "truncated", *HEALTH)
POINT_COLUMNS = ("steps", "seconds", "won", "lost", *HEALTH)
DECIMALS = {"seconds": 2, "entropy": 4, "value_error": 4, "kl": 6, "clipped": 4}

# A row of points covers this many steps, or this share of the run so far, so the table stays small.
ROW_STEPS, ROW_SHARE = 2000, 0.002
# "Recent" is this many points, or this share of all that have been played, whichever is more.
RECENT_POINTS, RECENT_SHARE = 100, 0.03


class Table:
    def __init__(self, columns: Sequence[str], rows: NDArray[np.float64] | None) -> None:
        self.columns = list(columns)
        self.rows = np.empty((0, len(columns))) if rows is None else np.array(rows, float)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        return self.rows[:, self.columns.index(column)]

    def add(self, rows: Sequence[Sequence[float]]) -> None:
        self.rows = np.concatenate([self.rows, rows])

    def csv(self, width: int | None = None) -> str:
        def cell(value: float, column: str) -> str:
            return "" if math.isnan(value) else f"{value:.{DECIMALS.get(column, 0)}f}"

        columns = self.columns[:width]
        lines = [columns, *(map(cell, row, columns, strict=False) for row in self.rows.tolist())]
        return "".join(",".join(line) + "\n" for line in lines)


def as_score(share: Floats) -> Floats:
    """The score of a game to 21 in which that share of the points is won."""
    score: Floats = POINTS * (2 * share - 1) / np.maximum(share, 1 - share)
    return score


class History:
    def __init__(self, saved: Checkpoint | None = None) -> None:
        self.games = Table(GAME_COLUMNS, (saved or {}).get("history"))
        self.points = Table(POINT_COLUMNS, (saved or {}).get("points"))

    def state(self) -> Checkpoint:
        return {"history": self.games.rows, "points": self.points.rows}

    def add(
        self,
        steps: int,
        seconds: float,
        rewards: Floats,
        results: Sequence[Result],
        health: Callable[[], Sequence[float]],
    ) -> None:
        """Note a batch. Its health costs time to measure, so it is asked for only for a new row."""
        if results:
            self.games.add([(steps, seconds, game.score, *game, *health()) for game in results])
        ends = self.points["steps"]
        began = ends[-2] if len(ends) > 1 else 0
        if not len(ends) or ends[-1] - began >= max(ROW_STEPS, ROW_SHARE * began):
            self.points.add([(0, 0, 0, 0, *health())])
        self.points.rows[-1, :2] = steps, seconds
        self.points.rows[-1, 2:4] += (rewards > 0).sum(), (rewards < 0).sum()

    def shares(self, share_of_all: float = RECENT_SHARE) -> tuple[Floats, Floats]:
        """At each row of points: the share of recent ones that were won, and how many that is."""
        won, lost = (np.cumsum([0, *self.points[name]]) for name in ("won", "lost"))
        played = won + lost
        wanted = np.maximum(RECENT_POINTS, share_of_all * played[1:])
        start = np.maximum(np.searchsorted(played, played[1:] - wanted, "right") - 1, 0)
        count = played[1:] - played[start]
        return (won[1:] - won[start]) / np.maximum(count, 1), count

    def scores(self) -> Floats:
        """At each row of points, what the recent ones come to as a game's score."""
        return as_score(self.shares()[0])

    @property
    def has_points(self) -> bool:
        return bool(self.points["won"].any() or self.points["lost"].any())

    def recent_score(self) -> float | None:
        return float(self.scores()[-1]) if self.has_points else None

    def beats_computer(self) -> int | None:
        """The first row of points at which more than half of the recent ones were won."""
        share, count = self.shares()
        ahead = np.flatnonzero((share > 0.5) & (count >= RECENT_POINTS))
        return int(ahead[0]) if len(ahead) else None

    def has_fallen(self) -> bool:
        """Whether the agent is now worse than it once was, by more than luck can explain.

        The long window notices a slow decline, and the short one a collapse that has just begun.
        """

        def bound(share: Floats, count: Floats, errors: float) -> Floats:
            # This transform gives every share the same standard error.
            stretched: Floats = 2 * np.arcsin(np.sqrt(share)) + errors / np.sqrt(count + 1e-9)
            return stretched

        if not len(self.points):
            return False
        record = bound(*self.shares(), errors=-3).max()
        return any(bound(*self.shares(share), errors=3)[-1] < record for share in (RECENT_SHARE, 0))
