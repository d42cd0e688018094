"""The mirror: Pong upside down is still Pong, with UP and DOWN exchanged.

So one network is asked twice, about the court and about its reflection, and the two answers are
added. Whatever it learns about a ball above the paddle, it has then learned about one below.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from pgpong import inputs, policy
from pgpong.frames import SIDE
from pgpong.inputs import SPAN
from pgpong.network import Gradient, Network
from pgpong.settings import Settings
from pgpong.sparse import Floats, Indices, Inputs, add

OPPOSITE = {"up": "down", "down": "up", "upfire": "downfire", "downfire": "upfire"}


def opposite_moves(settings: Settings) -> list[int]:
    opposites = [OPPOSITE.get(move, move) for move in settings.moves]
    if set(opposites) != set(settings.moves):
        raise ValueError("--mirror needs each move's opposite. Add it, or give --no-mirror.")
    return [settings.moves.index(move) for move in opposites]


@lru_cache(maxsize=4)
def reflections(settings: Settings, outputs: int) -> tuple[Indices, Floats]:
    """Which input each one becomes in the mirror, and the matrix that turns the outputs back."""
    encoder, moves = inputs.encoder(settings), opposite_moves(settings)
    flip = np.arange(encoder.size + 1)  # With a spare, for offsets that are out of reach.
    for table, side in ((encoder.places, SIDE), (encoder.offsets, SPAN)):
        if table.size:
            squares = table.reshape(-1, side, side, table.shape[1])  # (square, y, x, grid)
            flip[squares] = squares[:, ::-1]  # Each input becomes the one at the opposite height.
    if settings.last_move:
        flip[encoder.first_move + np.arange(len(moves))] = encoder.first_move + np.array(moves)

    swap = np.eye(outputs, dtype=np.float32)  # A value is the same either way up.
    logits = policy.logit_swap(moves)
    swap[: len(logits), : len(logits)] = logits
    return flip[:-1], swap


@dataclass
class Mirrored(Network):
    kind: type[Network]
    flip: Indices
    swap: Floats

    def __post_init__(self) -> None:
        self.plain = self.kind(self.weights)

    def forward(self, x: Inputs) -> tuple[Any, Floats]:
        reflection = Inputs(self.flip.take(x.columns), x.values)
        upright, outputs = self.plain.forward(x)
        upside_down, reflected_outputs = self.plain.forward(reflection)
        return (upright, upside_down, reflection), outputs + reflected_outputs.dot(self.swap)

    def backward(self, x: Inputs, activations: Any, d_outputs: Floats) -> Gradient:
        """The weights were used twice, so they have two gradients, which add."""
        upright, upside_down, reflection = activations
        first = self.plain.backward(x, upright, d_outputs)
        second = self.plain.backward(reflection, upside_down, d_outputs @ self.swap.T)
        return {name: add(first[name], second[name]) for name in first}
