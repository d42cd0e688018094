"""The policy: from the network's logits to the chance of each move, and the way back.

Three moves or more have a logit each, and a softmax. Two need only one logit between them, as in
2016: its sigmoid is the chance of the first.
"""

import numpy as np

from pgpong.sparse import Floats, Indices

SIDES = np.array([1, -1], np.float32)


def logit_count(moves: int) -> int:
    return 1 if moves == 2 else moves


def preferences(logits: Floats) -> Floats:
    """A number for each move. The greatest marks the best."""
    return logits * SIDES if logits.shape[-1] == 1 else logits


def sigmoid(logit: Floats) -> Floats:
    """1 / (1 + exp(-logit)), in a form that cannot overflow."""
    probability: Floats = 0.5 + 0.5 * np.tanh(0.5 * logit)
    return probability


def softmax(logits: Floats) -> Floats:
    """exp(logit), scaled to add up to 1. Taking away the greatest first prevents an overflow."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities


def chances(logits: Floats) -> Floats:
    return sigmoid(logits * SIDES) if logits.shape[-1] == 1 else softmax(logits)


def one_hot(moves: Indices, count: int) -> Floats:
    """(steps, count): a 1 for the move that was made at each step, and a 0 for the others."""
    labels: Floats = np.eye(count, dtype=np.float32)[moves]
    return labels


def d_log_likelihood(chances: Floats, labels: Floats) -> Floats:
    """At the logits, the gradient of Σ label × log(chance): each label minus its chance."""
    gradient: Floats = (labels - chances)[:, : logit_count(chances.shape[1])]
    return gradient


def d_log_chance(chances: Floats, moves: Indices) -> Floats:
    """At the logits, the gradient of log(chance of the move that was made)."""
    return d_log_likelihood(chances, one_hot(moves, chances.shape[1]))


def logit_swap(opposites: list[int]) -> Floats:
    """The matrix that gives each move the logit of its opposite."""
    if len(opposites) == 2:  # They share one logit, so to exchange them is to change its sign.
        return np.array([[-1 if opposites == [1, 0] else 1]], np.float32)
    return one_hot(np.array(opposites), len(opposites))


def of_moves(table: Floats, moves: Indices) -> Floats:
    """From a (steps, moves) table, the entry of the move that was made at each step."""
    entries: Floats = table[np.arange(len(moves)), moves]
    return entries


def sample(chances: Floats, rng: np.random.Generator) -> int:
    """Draw a move."""
    draw = rng.random()
    for move in range(len(chances) - 1):
        if draw < chances[move]:
            return move
        draw -= chances[move]
    return len(chances) - 1


def best(preferences: Floats) -> Indices:
    """The move that is preferred. A tie, as on an empty court, goes to the last."""
    move: Indices = preferences.shape[-1] - 1 - preferences[..., ::-1].argmax(axis=-1)
    return move
