"""Tabular Q-learning (Watkins 1989): Q[square, move] is the return to expect from that move."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pgpong.gridworld.world import GOAL, LONGEST_WALK, MOVES, SQUARES, START, Table, step
from pgpong.settings import GridSettings


class Update(NamedTuple):
    square: int
    move: int
    after: int
    old: float
    reward: float
    future: float
    error: float  # The temporal-difference error.


def new_table(settings: GridSettings) -> Table:
    return np.full((len(SQUARES), len(MOVES)), settings.start_value, float)


def update(q: Table, square: int, move: int, settings: GridSettings) -> Update:
    """Make a move, and shift its value towards the reward plus the best that can follow."""
    after, reward = step(square, move)
    old = q[square, move]
    future = 0.0 if after == GOAL else q[after].max()
    error = reward + settings.gamma * future - old
    q[square, move] = old + settings.alpha * error
    return Update(square, move, after, old, reward, future, error)


def learn(q: Table, settings: GridSettings) -> Iterator[tuple[int, Update]]:
    """Fill in `q`, yielding each update with the number of its episode."""
    rng = np.random.default_rng(settings.seed)
    for episode in range(1, settings.episodes + 1):
        square = START
        for _ in range(LONGEST_WALK):
            explore = rng.random() < settings.epsilon
            choices = np.flatnonzero(explore | (q[square] == q[square].max()))
            latest = update(q, square, int(choices[rng.integers(len(choices))]), settings)
            yield episode, latest
            if (square := latest.after) == GOAL:
                break
