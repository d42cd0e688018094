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
    td_target = reward + settings.gamma * future
    td_error = td_target - old
    q[square, move] = old + settings.alpha * td_error
    return Update(square, move, after, old, reward, future, td_error)


def choose(values: Table, epsilon: float, rng: np.random.Generator) -> int:
    """Epsilon-greedy: any move with chance epsilon, and otherwise one of the best."""
    if rng.random() < epsilon:
        choices = np.arange(len(values))
    else:
        choices = np.flatnonzero(values == values.max())
    return int(choices[rng.integers(len(choices))])


def learn(q: Table, settings: GridSettings) -> Iterator[tuple[int, Update]]:
    """Fill in `q`, yielding each update with the number of its episode."""
    rng = np.random.default_rng(settings.seed)
    for episode in range(1, settings.episodes + 1):
        square = START
        for _ in range(LONGEST_WALK):
            move = choose(q[square], settings.epsilon, rng)
            latest = update(q, square, move, settings)
            yield episode, latest
            square = latest.after
            if square == GOAL:
                break
