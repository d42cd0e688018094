"""The Atari's screen: its colours, the three things on it, and the final score."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pgpong.atari.emulator import Pong
from pgpong.drawing.canvas import Canvas, Pixels, Point
from pgpong.drawing.palette import BACKGROUND, BLACK, BROWN, GREEN, ORANGE, WHITE, Colour, index
from pgpong.frames import COURT, Screen

WIDTH, HEIGHT = 160, 210
SCOREBOARD = 24  # The rows above the top wall.


class Thing(IntEnum):
    """Each is known by its colour, as the Atari numbers them."""

    LEFT_PADDLE = 56
    BALL = 14
    RIGHT_PADDLE = 200


FLOOR = 34
COLOURS = {Thing.LEFT_PADDLE: ORANGE, Thing.BALL: WHITE, Thing.RIGHT_PADDLE: GREEN}
# A game's first frame is olive and blue. It is drawn like the rest.
AT_RESET = {228: FLOOR, 250: Thing.LEFT_PADDLE, 210: Thing.BALL, 138: Thing.RIGHT_PADDLE}


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


def _translation(floor: Colour) -> bytes:
    """For each of the Atari's colours, ours."""
    colours: dict[int, Colour] = {FLOOR: floor} | {int(t): c for t, c in COLOURS.items()}
    return bytes(index(colours.get(AT_RESET.get(n, n), BLACK)) for n in range(256))


_TRANSLATIONS = {floor: _translation(floor) for floor in (BROWN, BACKGROUND)}


def screen_now(game: Pong) -> Screen:
    """`game.screen` changes only once a step. ALE's own is stale until a game's first move."""
    return game.screen if game.last_action is None else game.ale.getScreen()


def find(screen: Screen, thing: Thing) -> Box | None:
    """Where a thing is, if it is on the court."""
    pixels = screen[COURT].tobytes()  # Searching bytes is far quicker than comparing arrays.
    if thing not in pixels:
        return None
    top = COURT.start + pixels.find(thing) // WIDTH
    bottom = COURT.start + pixels.rfind(thing) // WIDTH
    columns = (screen[top : bottom + 1] == thing).nonzero()[1].tolist()
    return Box(min(columns), top, max(columns) - min(columns) + 1, bottom - top + 1)


def ball_in_play(game: Pong) -> bool:
    return find(screen_now(game), Thing.BALL) is not None


def coloured(screen: Screen, floor: Colour) -> Pixels:
    pixels = screen.tobytes().translate(_TRANSLATIONS[floor])
    return np.frombuffer(pixels, np.uint8).reshape(screen.shape)


def draw(canvas: Canvas, x: int, y: int, game: Pong, floor: Colour = BROWN) -> None:
    canvas.picture(x, y, coloured(screen_now(game), floor))
    if game.over:  # The emulator stops before the cartridge has drawn the last point.
        canvas.box(x, y, WIDTH, SCOREBOARD, floor)
        for middle, points, colour in ((38, game.lost, ORANGE), (118, game.won, GREEN)):
            canvas.text(x + middle, y - 3, str(points), colour, 25, "centre", floor)
