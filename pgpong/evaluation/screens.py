"""From the frame that a user passes to the screen that an agent reads.

An agent sees only which pixels differ from the background, so colours and scales do not matter.
But it would also make moves, and lose, on frames that show no court at all. Those are refused.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgpong import frames
from pgpong.frames import BACKGROUND, Screen
from pgpong.system.errors import PgpongError

SHAPES = ((210, 160, 3), (210, 160), (210, 160, 1))
GREEN = 1  # In RGB and BGR alike. The brighter of two frames would lose a paddle's ends in red.
WALL = (200, 80)
MOST_LIT = 160  # The paddles and the ball light 34 pixels of a court, and more in a pooled frame.
FAINTEST = 0.002  # Colours closer than this share are one: a byte's smallest step is twice that.


def screen_of(frame: object) -> Screen:
    if not isinstance(frame, np.ndarray) or frame.shape not in SHAPES:
        found = frame.shape if isinstance(frame, np.ndarray) else type(frame).__name__
        raise PgpongError(
            f"act() needs Gymnasium's unwrapped (210, 160, 3) or (210, 160) frame, not {found}."
        )
    if frame.dtype.kind not in "biuf":
        raise PgpongError(f"act() needs a frame of numbers, not of {frame.dtype}.")

    screen: Screen = frame
    if frame.ndim == 3:
        screen = frame[:, :, GREEN if frame.shape[2] == 3 else 0]
    if np.count_nonzero(frames.court(screen)) > MOST_LIT:
        raise _refusal(frame, "its background is not one colour")
    wall, background = screen.item(WALL), screen.item(BACKGROUND)
    if math.isclose(wall, background, rel_tol=FAINTEST) and not _is_screen_saver(frame):
        raise _refusal(frame, "it has no walls")
    return screen


def _is_screen_saver(frame: NDArray[Any]) -> bool:
    """Once the cartridge's clock has run out its colours cycle, and some hide the walls."""
    hides_walls = np.any(frame[WALL] == frame[BACKGROUND])
    is_black = not frame[BACKGROUND].any()  # As the difference between two frames is.
    return bool(hides_walls and not is_black and not _is_blank(frame))


def _is_blank(frame: NDArray[Any]) -> bool:
    return bool((frame == frame[BACKGROUND]).all())


def _refusal(frame: NDArray[Any], fault: str) -> PgpongError:
    if not np.isfinite(frame).all():
        cause = "It holds NaN or infinity."
    elif _is_blank(frame):
        cause = "It is blank."
    elif frame.dtype.kind == "f":
        cause = "Was it normalised pixel by pixel, as by NormalizeObservation?"
    else:
        cause = "Is it from another game, or has a wrapper changed it?"
    return PgpongError(
        f"This frame cannot be Pong's court: {fault}. {cause} Give act() the emulator's own frame."
    )
