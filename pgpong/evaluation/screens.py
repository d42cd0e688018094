"""From the frame that a user passes to the screen that an agent reads.

An agent sees only which pixels differ from the background, so colours and scales do not matter.
But it would also make moves, and lose, on frames that show no court at all. Those are refused.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgpong import frames
from pgpong.frames import Screen
from pgpong.system.errors import PgpongError

SHAPES = ((210, 160, 3), (210, 160), (210, 160, 1))
GREEN = 1  # In RGB and BGR alike. The brighter of two frames would lose a paddle's ends in red.
BACKGROUND = (12, 80)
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
    # Once the cartridge's clock has run out, the colours cycle, and one channel may hide the walls.
    if _alike(screen.item(WALL), screen.item(BACKGROUND)) and _has_no_wall(frame):
        raise _refusal(frame, "it has no walls")
    return screen


def _alike(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=FAINTEST)


def _has_no_wall(frame: NDArray[Any]) -> bool:
    return all(map(_alike, frame[WALL].flat, frame[BACKGROUND].flat, strict=True))


def _refusal(frame: NDArray[Any], fault: str) -> PgpongError:
    if not np.isfinite(frame).all():
        cause = "It holds NaN or infinity."
    elif frame.min() == frame.max():
        cause = "It is blank."
    elif frame.dtype.kind == "f":
        cause = "Was it normalised pixel by pixel, as by NormalizeObservation?"
    else:
        cause = "Is it from another game, or has a wrapper changed it?"
    return PgpongError(
        f"This frame cannot be Pong's court: {fault}. {cause} Give act() the emulator's own frame."
    )
