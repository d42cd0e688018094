"""A run's record: its finished games and its points against the computer, and its duels.

A good agent's games are so long that they lag far behind it, so its progress is read from points.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from pgpong.atari.emulator import POINTS, Result
from pgpong.checkpoint import Checkpoint
from pgpong.play import Batch
from pgpong.sparse import Floats

HEALTH = ("entropy", "value_error", "kl", "clipped")
GAME_COLUMNS = ("steps", "seconds", "score", "won", "lost", "length", "truncated", *HEALTH)
POINT_COLUMNS = ("steps", "seconds", "won", "lost", *HEALTH)
DUEL_COLUMNS = ("steps", "seconds", "won", "lost", "rating")  # Against the pool of rivals.
DECIMALS = {"seconds": 2, "entropy": 4, "value_error": 4, "kl": 6, "clipped": 4}

# A row of points covers this many steps, or this share of the run so far, so the table stays small.
ROW_STEPS, ROW_SHARE = 2000, 0.002
# "Recent" is this many points, or this share of all that have been played, whichever is more.
RECENT_POINTS, RECENT_SHARE = 100, 0.03
RATING_SHARE = 0.1  # The rating that is shown is the mean over this share of the run so far.
RATING_FALL = 60  # Luck does not take a rating this far below its peak.
# A run has levelled off if doubling its steps has added less than this to its rating.
LEVEL_GAIN, LEVEL_FROM_STEPS = 15, 4_000_000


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

    def row_is_full(self) -> bool:
        """For a table in which each row adds up a stretch of steps."""
        ends = self["steps"]
        began = ends[-2] if len(ends) > 1 else 0
        return not len(ends) or bool(ends[-1] - began >= max(ROW_STEPS, ROW_SHARE * began))

    def count(self, steps: int, seconds: float, rewards: Floats) -> None:
        """Stretch the last row to `steps`, with the points among these rewards."""
        self.rows[-1, :2] = steps, seconds
        self.rows[-1, 2:4] += (rewards > 0).sum(), (rewards < 0).sum()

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
        self.duels = Table(DUEL_COLUMNS, (saved or {}).get("duels"))

    def state(self) -> Checkpoint:
        return {"history": self.games.rows, "points": self.points.rows, "duels": self.duels.rows}

    def add(
        self,
        steps: int,
        seconds: float,
        batch: Batch,
        results: Sequence[Result],
        health: Callable[[], Sequence[float]],
    ) -> None:
        """Note a batch. Its health costs time to measure, so it is asked for only for a new row."""
        if results:
            self.games.add([(steps, seconds, game.score, *game, *health()) for game in results])
        if rewards := [rollout.rewards for rollout in batch if rollout.opponent == "computer"]:
            if self.points.row_is_full():
                self.points.add([(0, 0, 0, 0, *health())])
            self.points.count(steps, seconds, np.concatenate(rewards))

    def add_duels(self, steps: int, seconds: float, batch: Batch, rating: float) -> None:
        if rewards := [rollout.rewards for rollout in batch if rollout.opponent == "rival"]:
            if self.duels.row_is_full():
                self.duels.add([(0, 0, 0, 0, 0)])
            self.duels.count(steps, seconds, np.concatenate(rewards))
            self.duels["rating"][-1] = rating

    def ratings(self) -> tuple[Floats, Floats]:
        """The steps at each row of duels, and the rating there, with its noise smoothed away."""
        steps, sums = self.duels["steps"], np.cumsum([0, *self.duels["rating"]])
        start = np.searchsorted(steps, (1 - RATING_SHARE) * steps)
        return steps, (sums[1:] - sums[start]) / (np.arange(1, len(sums)) - start)

    def rating(self) -> float | None:
        return float(self.ratings()[1][-1]) if len(self.duels) else None

    def has_levelled_off(self) -> bool:
        steps, ratings = self.ratings()
        if not len(steps) or steps[-1] < max(LEVEL_FROM_STEPS, 4 * steps[0]):
            return False
        return bool(ratings[-1] < np.interp(steps[-1] / 2, steps, ratings) + LEVEL_GAIN)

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
        """Whether the agent is now worse than it once was, by more than luck can explain."""
        _, ratings = self.ratings()
        if not len(ratings):
            return self._score_has_fallen(allowance=0)
        # Learning to beat everyone may cost a few points against the computer, and is worth them.
        return ratings[-1] < ratings.max() - RATING_FALL or self._score_has_fallen(allowance=0.2)

    def _score_has_fallen(self, allowance: float) -> bool:
        """The long window notices a slow decline, and the short one a collapse as it begins."""

        def bound(share: Floats, count: Floats, errors: float) -> Floats:
            # This transform gives every share the same standard error.
            stretched: Floats = 2 * np.arcsin(np.sqrt(share)) + errors / np.sqrt(count + 1e-9)
            return stretched

        if not len(self.points):
            return False
        record = bound(*self.shares(), errors=-3).max() - allowance
        return any(bound(*self.shares(share), errors=3)[-1] < record for share in (RECENT_SHARE, 0))
