"""Imitation: supervised learning from somebody else's moves, before any play of the agent's own.

It is the policy gradient with every advantage set to 1: the teacher is taken to be right, but
for some doubt about the rallies that it lost.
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
DOUBT = 0.6  # The share of a move's label that is spread over all moves, if its rally was lost.


class Examples(NamedTuple):
    inputs: InputTable
    moves: Indices
    returns: Floats


def gradients(run: Run, examples: Examples, rng: np.random.Generator) -> Iterator[Gradient]:
    network, steps = run.network, len(examples.moves)
    logits = policy.logit_count(len(run.settings.moves))
    for _ in range(PASSES):
        for t in np.array_split(rng.permutation(steps), max(1, steps // MINIBATCH)):
            x = examples.inputs[t].matrix()
            activations, outputs = network.forward(x)
            chances = policy.chances(outputs[:, :logits])
            d_logits = policy.d_log_chance(chances, examples.moves[t])
            # A pupil that is sure of a loser's moves never tries better ones.
            d_even = (1 / chances.shape[1] - chances)[:, :logits]
            d_logits += DOUBT * (examples.returns[t, None] < 0) * (d_even - d_logits)
            # A critic, if there is one, learns the teacher's returns. Left at random, it would
            # give random advantages, and the first updates would undo the copy.
            d_value = run.settings.critic * (examples.returns[t, None] - outputs[:, logits:])
            yield network.backward(x, activations, np.hstack([d_logits, d_value]) / len(t))
