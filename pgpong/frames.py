"""Frames: from the screen to the court, what changed on it, and where things are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

STRIDE = 2  # Keep every second pixel.
SIDE = 160 // STRIDE
PIXELS = SIDE * SIDE
COURT = slice(34, 194)  # The rows of the screen between the two walls.
BACKGROUND = (12, 80)  # A pixel between the two scores, where nothing is ever drawn.

type Screen = NDArray[np.uint8]  # (210, 160), one colour channel
type Court = NDArray[np.bool_]  # (SIDE, SIDE)
type Spots = list[tuple[int, int]]  # (x, y)


def court(screen: Screen) -> Court:
    """The part of the screen where play goes on, True wherever something is drawn."""
    background = screen[BACKGROUND]
    between_walls = screen[COURT]
    lit: Court = between_walls[STRIDE - 1 :: STRIDE, ::STRIDE] != background
    return lit


def difference(now: Court, before: Court) -> NDArray[np.bool_]:
    """(2, SIDE, SIDE): the pixels that appeared, and those that vanished."""
    return np.array([now > before, before > now])


def spots(lit: Court) -> Spots:
    """One point for each thing, the middle of its left edge. They are listed from right to left."""
    pixels = set(lit.ravel().nonzero()[0].tolist())  # Numbered along the rows.
    edge = {p for p in pixels if p - 1 not in pixels or p % SIDE == 0}
    found = []
    for top in edge:
        if top - SIDE not in edge:
            bottom = top
            while bottom + SIDE in edge:
                bottom += SIDE
            found.append((top % SIDE, (top // SIDE + bottom // SIDE) // 2))
    return sorted(found, reverse=True)


@dataclass
class Frame:
    """A court is used twice, as this frame and then as the last, so its spots are kept."""

    court: Court

    @cached_property
    def spots(self) -> Spots:
        return spots(self.court)
