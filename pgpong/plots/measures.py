"""The two measures of a run's progress: its score against the computer, and its rating."""

from collections.abc import Callable
from typing import NamedTuple

from pgpong.sparse import Floats
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History, Table
from pgpong.system.errors import PgpongError


class Curve(NamedTuple):
    table: Table  # It has the steps and the seconds of each value.
    values: Floats


def score_curve(history: History) -> Curve | None:
    return Curve(history.points, history.scores()) if history.has_points else None


def rating_curve(history: History) -> Curve | None:
    return Curve(history.duels, history.ratings()[1]) if len(history.duels) else None


type Measure = Callable[[History], Curve | None]

MEASURES: dict[str, Measure] = {"score": score_curve, "rating": rating_curve}


def played(folder: RunFolder, history: History) -> History:
    if not any(measure(history) for measure in MEASURES.values()):
        raise PgpongError(f"{folder.path} has no points to show yet. Train it for a little longer.")
    return history
