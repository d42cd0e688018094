"""Ratings from points, by the Bradley-Terry model, on Elo's scale.

Each player has a strength, and wins a point with the chance sigmoid(its strength - the other's).
The strengths are those that make the points that were played most likely.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgpong.evaluation.intervals import Z, students_t

ELO = 400 / math.log(10)  # A lead of 400 wins ten points for each one that it loses.
NEWTON_STEPS = 50

type Array = NDArray[np.float64]


class Tally(NamedTuple):
    """The points of one game, as the first of its two players sees them."""

    first: int
    second: int
    won: int
    lost: int


def points_table(players: int, games: Sequence[Tally]) -> NDArray[np.int64]:
    """(players, players): the points that each row won from each column."""
    points = np.zeros((players, players), np.int64)
    for first, second, won, lost in games:
        points[first, second] += won
        points[second, first] += lost
    return points


def ratings(players: int, games: Sequence[Tally]) -> Array:
    """Their mean is 0."""
    points = _with_prior(points_table(players, games))
    strengths = np.zeros(players)
    for _ in range(NEWTON_STEPS):
        chances = _chances(strengths)
        surplus = (points - (points + points.T) * chances).sum(axis=1)  # Won, less expected.
        step = _covariance(points, chances) @ surplus
        strengths += step / max(1, abs(step).max())  # Far from the answer, a whole step overshoots.
    return ELO * strengths


def margins(rated: Array, games: Sequence[Tally]) -> Array | None:
    """Half the width of a 95% interval for each rating. Too few games give none.

    The points of one game are not independent, since the same rally may come again and again.
    So the margin grows with how much more the games stray from the model than coin tosses would.
    """
    players = len(rated)
    games = [game for game in games if game.won + game.lost]
    df = len(games) - (players - 1)
    if df < 1:
        return None
    chances = _chances(rated / ELO)
    covariance = _covariance(_with_prior(points_table(players, games)), chances)

    first, second, won, lost = np.array(games).T
    chance, points = chances[first, second], won + lost
    strayed = ((won - points * chance) ** 2).sum() / df
    by_luck = (points * chance * (1 - chance)).mean()
    deviations = max(Z, students_t(df) * math.sqrt(strayed / by_luck))
    half: Array = deviations * ELO * np.sqrt(covariance.diagonal())
    return half


def _with_prior(points: NDArray[np.int64]) -> Array:
    """Each player wins and loses half a point more, so that a clean sweep has a finite rating."""
    others = 1 - np.eye(len(points))
    return points + 0.5 * others / (len(points) - 1)


def _chances(strengths: Array) -> Array:
    """(players, players): the chance that each row wins a point from each column."""
    return 1 / (1 + np.exp(strengths - strengths[:, None]))


def _covariance(points: Array, chances: Array) -> Array:
    """Of the strengths, were each point a coin toss: the inverse of the Fisher information."""
    shared = (points + points.T) * chances * chances.T
    information = np.diag(shared.sum(axis=1)) - shared
    # Adding the same to every strength changes nothing, so this pins their mean to make an inverse.
    mean = 1 / len(points)
    inverse: Array = np.linalg.inv(information + mean)
    return inverse - mean
