"""REINFORCE (Williams 1992), as in "Pong from Pixels" (Karpathy 2016): the `classic` recipe.

Treat each move that was made as the right answer, as supervised learning would, but scale its
gradient by how well things then went. Moves before a lost point are pushed the other way.
"""

from collections.abc import Iterator

import numpy as np

from pgpong.frames import Floats
from pgpong.loop import Run
from pgpong.network import Gradient, sigmoid
from pgpong.play import Rollout
from pgpong.returns import normalise, returns
from pgpong.settings import Settings

OUTPUTS = 1  # The logit of UP.
PIECE = 128  # Steps backpropagated at once. Their gradients are summed, so any size would do.


def chance_of_up(settings: Settings, steps: int, preference: Floats) -> Floats:
    return sigmoid(preference)


def gradients(run: Run, batch: list[Rollout], rng: np.random.Generator) -> Iterator[Gradient]:
    """One gradient, summed over every step of every game."""
    network = run.network
    total = {name: np.zeros_like(w) for name, w in network.weights.items()}
    for game in batch:
        how_well = normalise(returns(game.rewards, run.settings.gamma))
        for start in range(0, len(how_well), PIECE):
            t = slice(start, min(start + PIECE, len(how_well)))
            x = network.encoding.many(game.changes[t])
            hidden, logits = network.forward(x)
            d_logits = (game.went_up[t, None] - sigmoid(logits)) * how_well[t, None]
            for name, (rows, g) in network.backward(x, hidden, d_logits).items():
                total[name][rows] += g
    yield {name: (np.arange(len(g)), g) for name, g in total.items()}
