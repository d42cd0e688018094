"""The frames that a student's `preprocess` is given, in marking and in training alike.

The lesson looks at the emulator's screen, where a pixel is the number of a colour. The homework is
written for Gymnasium's frame, where it is that colour's red, green and blue.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pgpong.atari.emulator import Pong
from pgpong.frames import Screen
from pgpong.settings import MOVES

type Picture = NDArray[np.uint8]  # (210, 160, 3)


@cache
def sample_frames() -> list[Picture]:
    """From the start of a game: the reset, the paddle at each wall, and the ball here and there."""
    return [picture for _, picture in _opening()]


def in_colour(screen: Screen) -> Picture:
    return _palette().take(screen, axis=0)


@cache
def _palette() -> NDArray[np.uint8]:
    """The emulator keeps its table to itself, but all of Pong's colours show in the opening."""
    palette = np.zeros((256, 3), np.uint8)
    for screen, picture in _opening():
        palette[screen] = picture
    return palette


def _opening() -> list[tuple[Screen, Picture]]:
    game, seen = Pong("Pong-v4"), []
    game.start(np.random.default_rng(0))
    for move in ["up", "down", "down", "up", "stay"] * 2:
        seen.append((game.screen.copy(), game.picture()))
        for _ in range(11):
            game.step(MOVES[move])
    return seen
