"""Imitation: supervised learning from somebody else's moves, before any play of the agent's own.

This is behavioural cloning: the policy gradient with the teacher's moves in place of the agent's,
and every advantage set to 1. In rallies that the teacher lost, the labels are smoothed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pgpong import policy
from pgpong.loop import Run
from pgpong.network import Gradient
from pgpong.sparse import Floats, Indices, InputTable

PASSES = 6
MINIBATCH = 128
RATE = 1e-3
LABEL_SMOOTHING = 0.6  # In a lost rally, the share of each label that is spread over all moves.


class Examples(NamedTuple):
    inputs: InputTable
    moves: Indices
    returns: Floats


def smoothed_labels(moves: Indices, returns: Floats, move_count: int) -> Floats:
    """The chances to copy. A pupil that is sure of a loser's moves never tries better ones."""
    labels = policy.one_hot(moves, move_count)  # (steps, moves)
    lost = returns < 0
    labels[lost] = (1 - LABEL_SMOOTHING) * labels[lost] + LABEL_SMOOTHING / move_count
    return labels


def gradients(run: Run, examples: Examples, rng: np.random.Generator) -> Iterator[Gradient]:
    settings, network = run.settings, run.network
    labels = smoothed_labels(examples.moves, examples.returns, len(settings.moves))
    updates = max(1, len(labels) // MINIBATCH)
    for _ in range(PASSES):
        for t in np.array_split(rng.permutation(len(labels)), updates):
            x = examples.inputs[t].matrix()
            activations, outputs = network.forward(x)
            logits, value = np.hsplit(outputs, [policy.logit_count(len(settings.moves))])
            d_logits = policy.d_log_likelihood(policy.chances(logits), labels[t])
            # A critic, if there is one, learns the teacher's returns. Left at random, it would
            # give random advantages, and the first updates would undo the copy.
            d_value = settings.critic * (examples.returns[t, None] - value)
            yield network.backward(x, activations, np.hstack([d_logits, d_value]) / len(t))
