"""The world: a coin that pays a little on every visit, and a goal that pays a lot, once."""

import numpy as np
from numpy.typing import NDArray

MAP = (
    "c.S.#.G",
    ".#..#.#",
    "...##..",
    ".#....#",
    "...#...",
)
REWARDS = {"c": 0.5, "G": 10.0}
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
LONGEST_WALK = 100  # Then the agent is put back at the start.

SQUARES = [(r, c) for r, row in enumerate(MAP) for c, mark in enumerate(row) if mark != "#"]
MARKS = [MAP[r][c] for r, c in SQUARES]
START, COIN, GOAL = map(MARKS.index, "ScG")

type Table = NDArray[np.float64]  # (squares, moves)


def step(square: int, move: int) -> tuple[int, float]:
    """Where a move leads, and its reward. Walking into a wall leads nowhere and pays nothing."""
    (r, c), (dr, dc) = SQUARES[square], list(MOVES.values())[move]
    if (r + dr, c + dc) not in SQUARES:
        return square, 0.0
    after = SQUARES.index((r + dr, c + dc))
    return after, REWARDS.get(MARKS[after], 0.0)


def true_values(gamma: float) -> Table:
    """The right answer, by value iteration. Unlike Q-learning, this needs to know the map."""
    outcomes = np.array([[step(s, m) for m in range(len(MOVES))] for s in range(len(SQUARES))])
    after, reward = outcomes[..., 0].astype(int), outcomes[..., 1]
    q = np.zeros(after.shape)
    while True:
        new: Table = reward + gamma * (after != GOAL) * q[after].max(axis=-1)
        if np.abs(new - q).max() < 1e-10:
            return new
        q = new


def destination(q: Table) -> str:
    """Where always taking the table's best move leads."""
    square, visited = START, set()
    for _ in range(LONGEST_WALK):
        square, _ = step(square, int(q[square].argmax()))
        if square == GOAL:
            return "the goal"
        visited.add(square)
    return "the coin" if COIN in visited else "no reward"
