"""Inputs: what the network is told of the last two frames.

Places say where on the court something changed. Offsets say where one thing is from another, which
means the same at every height of the court, and so need be learned only once.

Both lay grids over what they describe, with an input for each cell. Coarse cells are visited often
and learn quickly; fine ones add the detail. Which input a cell has is looked up in a table.
"""

from functools import lru_cache
from itertools import combinations

import numpy as np

from pgpong import frames
from pgpong.frames import PIXELS, SIDE, Frame
from pgpong.settings import Settings
from pgpong.sparse import Indices, Inputs

PAIRINGS = 3  # Both spots in this frame, one in each, or both in the last.
HALVES = 2  # Each half of the court has its own offsets, since each has its own paddle.
SPAN = 2 * SIDE + 1  # An offset runs from -SIDE to SIDE.


class Encoder:
    """Numbers the inputs: first the places, then the offsets, then the last move."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.size = settings, 0
        self.places = np.stack([self._place_grid(pool) for pool in settings.pools], axis=1)
        grids = [self._offset_grid(cell) for cell in settings.offsets]
        self.offsets = np.stack(grids, axis=1) if grids else np.zeros((0, 0), np.intp)
        self.first_move = self.size
        self.size += len(settings.moves) * settings.last_move

    def _place_grid(self, pool: int) -> Indices:
        """The input for each channel, y and x, in a grid of `pool` × `pool` cells."""
        channel, y, x = np.indices((2, SIDE, SIDE)).reshape(3, -1)
        cells = SIDE // pool
        return self._number((channel * self.settings.split * cells + y // pool) * cells + x // pool)

    def _offset_grid(self, cell: int) -> Indices:
        """The input for each pairing, half, dy and dx, or -1 if that is out of the grid's reach."""
        reach, across = self.settings.reach, 2 * self.settings.reach + 1
        pairing, half, dy, dx = np.ogrid[:PAIRINGS, :HALVES, -SIDE : SIDE + 1, -SIDE : SIDE + 1]
        # Rounding away from zero lets even the coarsest grid tell above from below.
        row, column = (np.sign(d) * ((abs(d) + cell - 1) // cell) for d in (dy, dx))
        inside = (abs(row) <= reach) & (abs(column) <= reach)
        cells = ((pairing * HALVES + half) * across + row + reach) * across + column + reach
        return np.where(inside, self._number(cells * inside), -1).ravel()

    def _number(self, cells: Indices) -> Indices:
        """Give a grid's cells the next free inputs."""
        first, self.size = self.size, self.size + int(cells.max()) + 1
        return first + cells

    def pixels(self, now: Frame, before: Frame) -> Indices:
        """The lit pixels of two channels: what appeared and what vanished, or the two frames."""
        courts = now.court, before.court
        channels = np.array(courts) if self.settings.stack else frames.difference(*courts)
        return channels.ravel().nonzero()[0]

    def encode(self, now: Frame, before: Frame, last_move: int | None = None) -> Inputs:
        settings = self.settings
        x = np.zeros(self.size + 1, np.int8)  # What is out of reach, at -1, lands on the spare.

        pixels = self.pixels(now, before)
        x[self.places.take(pixels, axis=0)] = 1  # `a.take(i, axis=0)` is `a[i]`, only quicker.
        if not settings.split:  # As in 2016: one input a pixel, which is -1 if it vanished.
            x[self.places.take(pixels[pixels >= PIXELS], axis=0)] = -1

        if settings.offsets:
            x[self.offsets.take(pairs(now, before), axis=0)] = 1
        if settings.last_move and last_move is not None:
            x[self.first_move + last_move] = 1
        return Inputs.of(x[:-1])


def pairs(now: Frame, before: Frame) -> list[int]:
    """For each two spots, their place in an offset grid: [pairing, first one's half, dy, dx]."""
    spots = [(0, x, y) for x, y in now.spots] + [(1, x, y) for x, y in before.spots]
    return [
        (((age + other) * HALVES + x * HALVES // SIDE) * SPAN + v - y + SIDE) * SPAN + u - x + SIDE
        for (age, x, y), (other, u, v) in combinations(spots, 2)
    ]


@lru_cache(maxsize=4)
def encoder(settings: Settings) -> Encoder:
    """Its tables take a moment to build, so they are kept."""
    return Encoder(settings)
