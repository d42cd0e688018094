"""The colours that can be drawn. A pixel is one byte, its place in `PALETTE`.

That is a third as much to copy as red, green and blue, and it is what a GIF stores.
"""

from functools import cache

import numpy as np

type Colour = tuple[int, int, int]

BLACK: Colour = (0, 0, 0)
BACKGROUND: Colour = (20, 22, 28)
TRACK: Colour = (52, 56, 66)
FAINT: Colour = (160, 164, 172)
BLUE: Colour = (80, 190, 255)
PINK: Colour = (255, 105, 180)
YELLOW: Colour = (250, 215, 80)

# The cartridge's own.
WHITE: Colour = (236, 236, 236)  # The ball and the walls.
GREEN: Colour = (92, 186, 92)  # The right paddle.
ORANGE: Colour = (213, 130, 74)  # The left paddle.
BROWN: Colour = (144, 72, 17)  # The court.

SHADES = 12  # From a ground to an ink, for the soft edges of letters.
INKS = {
    BACKGROUND: (BLACK, TRACK, FAINT, BLUE, PINK, YELLOW, WHITE, GREEN, ORANGE),
    TRACK: (WHITE, GREEN),
    BROWN: (GREEN, ORANGE),
}
_RAMPS = [np.linspace(ground, ink, SHADES) for ground, inks in INKS.items() for ink in inks]
PALETTE = np.concatenate(_RAMPS).round().astype(np.uint8)  # (colours, 3)


@cache
def index(colour: Colour) -> int:
    """The place of the nearest colour in the palette."""
    return int(np.square(PALETTE - np.array(colour)).sum(axis=1).argmin())


def blend(ground: Colour, ink: Colour, share: float) -> Colour:
    red, green, blue = (round(a + share * (b - a)) for a, b in zip(ground, ink, strict=True))
    return red, green, blue
