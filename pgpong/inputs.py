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

CHANNELS = 2  # What appeared and what vanished, or else the two frames.
PAIRINGS = 3  # Both spots in this frame, one in each, or both in the last.
HALVES = 2  # Each half of the court has its own offsets, since each has its own paddle.
SPAN = 2 * SIDE + 1  # An offset runs from -SIDE to SIDE.
OUT_OF_REACH = -1  # For an offset that is too long for a grid.


def cells_away(distance: Indices, cell: int) -> Indices:
    """Round away from zero, so that even the coarsest grid tells above from below."""
    cells: Indices = np.sign(distance) * np.ceil(abs(distance) / cell).astype(np.intp)
    return cells


def place_grid(pool: int, split: bool) -> Indices:
    """For each pixel of each channel, the number of its cell of `pool` × `pool` pixels."""
    channel, y, x = np.indices((CHANNELS, SIDE, SIDE))
    layer = channel if split else 0  # Without `split`, the two channels share their cells.
    shape = (CHANNELS, SIDE // pool, SIDE // pool)
    cells: Indices = np.ravel_multi_index((layer, y // pool, x // pool), shape)
    return cells.ravel()


def offset_grid(cell: int, reach: int) -> Indices:
    """For each pairing, half, dy and dx, the number of its cell, or OUT_OF_REACH."""
    pairing, half, dy, dx = np.ogrid[:PAIRINGS, :HALVES, -SIDE : SIDE + 1, -SIDE : SIDE + 1]
    row, column = cells_away(dy, cell), cells_away(dx, cell)
    inside = (abs(row) <= reach) & (abs(column) <= reach)
    shape = (PAIRINGS, HALVES, 2 * reach + 1, 2 * reach + 1)
    cells = np.ravel_multi_index((pairing, half, reach + row, reach + column), shape, mode="clip")
    return np.where(inside, cells, OUT_OF_REACH).ravel()


def pairs(now: Frame, before: Frame) -> list[int]:
    """For each two spots, where their offset stands in a table from `offset_grid`."""
    spots = [(0, x, y) for x, y in now.spots] + [(1, x, y) for x, y in before.spots]
    found = []
    for (age, x, y), (other_age, other_x, other_y) in combinations(spots, 2):
        pairing = age + other_age
        half = x * HALVES // SIDE
        row = SIDE + other_y - y
        column = SIDE + other_x - x
        square = pairing * HALVES + half  # Each has its own SPAN × SPAN square of the table.
        found.append(square * SPAN * SPAN + row * SPAN + column)
    return found


class Encoder:
    """Numbers the inputs: first the places, then the offsets, then the last move."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.size = settings, 0
        self.places = self._table([place_grid(pool, settings.split) for pool in settings.pools])
        self.offsets = self._table([offset_grid(cell, settings.reach) for cell in settings.offsets])
        self.first_move = self.size
        if settings.last_move:
            self.size += len(settings.moves)

    def _table(self, grids: list[Indices]) -> Indices:
        """Give each grid's cells the next free inputs. The table has a column for each grid."""
        columns = []
        for cells in grids:
            columns.append(np.where(cells == OUT_OF_REACH, OUT_OF_REACH, self.size + cells))
            self.size += int(cells.max()) + 1
        return np.stack(columns, axis=1) if columns else np.zeros((0, 0), np.intp)

    def pixels(self, now: Frame, before: Frame) -> Indices:
        """The lit pixels of two channels: what appeared and what vanished, or the two frames."""
        courts = now.court, before.court
        channels = np.array(courts) if self.settings.stack else frames.difference(*courts)
        return channels.ravel().nonzero()[0]

    def encode(self, now: Frame, before: Frame, last_move: int | None = None) -> Inputs:
        settings = self.settings
        x = np.zeros(self.size + 1, np.int8)  # OUT_OF_REACH lands on the spare, at the end.

        pixels = self.pixels(now, before)
        x.put(self.places.take(pixels, axis=0), 1)  # `x[places[pixels]] = 1`, only quicker.
        if not settings.split:  # As in 2016: one input a pixel, which is -1 if it vanished.
            vanished = pixels[pixels >= PIXELS]
            x.put(self.places.take(vanished, axis=0), -1)

        if settings.offsets:
            x.put(self.offsets.take(pairs(now, before), axis=0), 1)
        if settings.last_move and last_move is not None:
            x[self.first_move + last_move] = 1
        return Inputs.of(x[:-1])


@lru_cache(maxsize=4)
def encoder(settings: Settings) -> Encoder:
    """Its tables take a moment to build, so they are kept."""
    return Encoder(settings)
