"""Frames: from the screen to the court, what changed on it, and where things are."""

import numpy as np
from numpy.typing import NDArray

STRIDE = 2  # Keep every second pixel.
SIDE = 160 // STRIDE
PIXELS = SIDE * SIDE

Screen = NDArray[np.uint8]  # (210, 160), one colour channel
Court = NDArray[np.bool_]  # (SIDE, SIDE)
Spots = list[tuple[int, int]]  # (x, y)


def court(screen: Screen) -> Court:
    """The part of the screen where play goes on, True wherever something is drawn."""
    background = screen.item(12, 80)  # Between the two scores, nothing is ever drawn.
    between_walls = screen[34:194]
    lit: Court = between_walls[STRIDE - 1 :: STRIDE, ::STRIDE] != background
    return lit


def difference(now: Court, before: Court) -> NDArray[np.bool_]:
    """(2, SIDE, SIDE): the pixels that appeared, and those that vanished."""
    return np.array([now > before, before > now])


def spots(lit: Court) -> Spots:
    """One point for each thing, its top-left corner. They are listed from right to left."""
    pixels = set(lit.ravel().nonzero()[0].tolist())  # Numbered along the rows.
    corners = [
        p for p in pixels if p - SIDE not in pixels and (p - 1 not in pixels or p % SIDE == 0)
    ]
    return sorted([(p % SIDE, p // SIDE) for p in corners], reverse=True)
