"""The network's inputs, drawn on a small court with a key beside it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from pgpong import inputs
from pgpong.drawing.canvas import Canvas, Point
from pgpong.drawing.palette import (
    BACKGROUND,
    BLACK,
    FAINT,
    TRACK,
    WHITE,
    YELLOW,
    Colour,
    blend,
    index,
)
from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE, Frame

NOW, BEFORE = WHITE, YELLOW
DIM_NOW, DIM_BEFORE = blend(BACKGROUND, NOW, 3 / 11), blend(BACKGROUND, BEFORE, 3 / 11)
GAP = FAINT
VIEW = 80  # The side of the small court, however fine the real one is.
ZOOM = VIEW / SIDE


def draw(canvas: Canvas, x: int, y: int, agent: Agent) -> None:
    names = ("now", "a step ago") if agent.settings.stack else ("just appeared", "just vanished")
    if not agent.settings.offsets:
        _draw_places(canvas, x, y, agent, NOW, BEFORE)
        _draw_key(canvas, x + VIEW + 5, y, [(NOW, 4, 4, names[0]), (BEFORE, 4, 4, names[1])])
        return

    _draw_places(canvas, x, y, agent, DIM_NOW, DIM_BEFORE)
    _draw_offsets(canvas, x, y, agent)
    cells = ("is in", "was in") if agent.settings.stack else ("moved into", "moved out of")
    key = [
        (NOW, 2, 2, "ball or paddle,\nnow"),
        (BEFORE, 2, 2, "the same,\na step ago"),
        (GAP, 7, 1, "a gap that\nit measures"),
        (DIM_NOW, 7, 7, f"a square that one\n{cells[0]}"),
        (DIM_BEFORE, 7, 7, f"a square that one\n{cells[1]}"),
    ]
    _draw_key(canvas, x + VIEW + 5, y, key)


def _draw_places(
    canvas: Canvas, x: int, y: int, agent: Agent, first: Colour, second: Colour
) -> None:
    """The cells of the finest grid that are on, in each of the two channels."""
    actor = agent.actor
    on = np.zeros(actor.encoder.size, np.int8)
    on[actor.inputs.columns] = actor.inputs.values
    finest = actor.encoder.places[:, np.argmin(agent.settings.pools)]
    channels = on.take(finest).reshape(2, SIDE, SIDE)
    view = np.full((SIDE, SIDE), index(BLACK), np.uint8)
    view[channels[1] != 0] = index(second)  # Without `split`, a pixel that vanished is -1.
    view[channels[0] > 0] = index(first)
    nearest = np.arange(VIEW) * SIDE // VIEW
    canvas.picture(x, y, view.take(nearest, axis=0).take(nearest, axis=1))


def _draw_offsets(canvas: Canvas, x: int, y: int, agent: Agent) -> None:
    """A dot for each spot, and a line for each two that are within reach of a grid."""
    actor = agent.actor
    assert actor.now is not None

    def centres(frame: Frame) -> list[Point]:
        return [(x + ZOOM * (u + 0.5), y + ZOOM * (v + 0.5)) for u, v in frame.spots]

    now, before = centres(actor.now), centres(actor.before)
    cells = actor.encoder.offsets[inputs.pairs(actor.now, actor.before)]
    grids = (cells >= 0).sum(axis=1).tolist()
    for count, ends in sorted(zip(grids, combinations(now + before, 2), strict=True)):
        if count:  # A near pair falls on more grids, and is brighter.
            canvas.line(ends, GAP if count > 1 else TRACK)
    for spots, colour in ((before, BEFORE), (now, NOW)):
        for u, v in spots:
            canvas.box(u - 1, v - 1, 2, 2, colour)


def _draw_key(
    canvas: Canvas, x: int, y: int, key: Sequence[tuple[Colour, float, float, str]]
) -> None:
    """Each entry is a swatch's colour, width and height, and what it means."""
    for row, (colour, width, height, meaning) in enumerate(key):
        top = y + 16.5 * row
        canvas.box(x + 3.5 - width / 2, top + 4 - height / 2, width, height, colour)
        for line, words in enumerate(meaning.splitlines()):
            canvas.text(x + 10, top + 6.5 * line, words, FAINT)
