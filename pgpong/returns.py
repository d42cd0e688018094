"""Returns: the reward that followed each move.

A reward comes only when a point ends, long after the moves that earned it. These functions hand
it back to those moves.
"""

import numpy as np

from pgpong.sparse import Floats


def discount(terms: Floats, rewards: Floats, gamma: float) -> Floats:
    """Each step's term, plus gamma × the next, plus gamma² × the one after, to the point's end."""
    sums = []
    total = 0.0
    for term, reward in zip(terms[::-1].tolist(), rewards[::-1].tolist(), strict=True):
        if reward != 0:  # Particular to Pong: a reward ends a point, and the next starts afresh.
            total = 0.0
        total = term + gamma * total
        sums.append(total)
    return np.array(sums[::-1], np.float32)


def returns(rewards: Floats, gamma: float) -> Floats:
    """The discounted reward that followed each step."""
    return discount(rewards, rewards, gamma)


def advantages(rewards: Floats, values: Floats, gamma: float, lam: float) -> Floats:
    """How much better than expected things went after each step (Schulman et al. 2016, GAE).

    `values` has one more entry than `rewards`: the value of where the last step led.
    """
    td_errors = rewards + gamma * values[1:] * (rewards == 0) - values[:-1]
    return discount(td_errors, rewards, gamma * lam)


def normalise(x: Floats) -> Floats:
    """Shift to mean 0 and scale to deviation 1. Numbers that are all equal become zeros."""
    centred = x - x.mean(dtype=np.float64)
    normalised: Floats = (centred / (centred.std() + 1e-8)).astype(np.float32)
    return normalised
