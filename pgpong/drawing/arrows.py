"""Saliency on the court: an arrow beside each thing, and a line for the gap between two."""

import math

from pgpong.atari.emulator import Pong
from pgpong.drawing import court, saliency
from pgpong.drawing.canvas import Canvas, Point
from pgpong.drawing.court import HEIGHT, WIDTH, Box, Thing
from pgpong.drawing.palette import BACKGROUND, BLUE, FAINT, PINK, TRACK
from pgpong.evaluation.agent import Agent
from pgpong.frames import COURT

FAINTEST = 0.08  # A smaller share of all the pushing is not drawn.
CLEARANCE = 6  # No mark comes nearer than this to the middle of the ball or of a paddle.


class Arrows:
    """Draws a dark court at (x, y), so that the marks stand out, and the real things over them."""

    def __init__(self, canvas: Canvas, x: int, y: int) -> None:
        self.canvas, self.x, self.y = canvas, x, y
        self._outputs: object = None
        self._shares: dict[saliency.Cause, float] = {}

    def draw(self, game: Pong, agent: Agent) -> None:
        court.draw(self.canvas, self.x, self.y, game, BACKGROUND)
        if not game.over:
            self._draw_marks(game, agent)
        self._draw_key()

    def _draw_marks(self, game: Pong, agent: Agent) -> None:
        if agent.outputs is not self._outputs:  # They change once a step, not once a frame.
            self._outputs, pushes = agent.outputs, saliency.by_cause(agent, game)
            total = sum(map(abs, pushes.values())) or 1
            self._shares = {cause: push / total for cause, push in pushes.items()}

        screen, boxes = court.screen_now(game), {}
        for thing in Thing:
            if box := court.find(screen, thing):
                boxes[thing] = box._replace(x=self.x + box.x, y=self.y + box.y)
        for cause, share in self._shares.items():
            if abs(share) >= FAINTEST and cause <= boxes.keys():
                match [boxes[Thing(thing)] for thing in cause]:
                    case [alone]:
                        self._draw_beside(alone, share)
                    case [one, other]:
                        self._draw_between(one.middle, other.middle, share)
        for x, y, width, height in boxes.values():
            real = screen[y - self.y :, x - self.x :][:height, :width]
            self.canvas.picture(x, y, court.coloured(real, BACKGROUND))

    def _draw_beside(self, box: Box, share: float) -> None:
        """Above a thing that pushes up and below one that pushes down, if the walls leave room."""
        x, y = box.middle
        length = 5 + 20 * abs(share)
        distance = box.height / 2 + 3 + length / 2
        middle = y - math.copysign(distance, share)
        if not COURT.start + length / 2 < middle - self.y < COURT.stop - length / 2:
            middle = y + math.copysign(distance, share)
        x = min(max(x, self.x + 4), self.x + WIDTH - 4)
        self._draw_arrow(x, middle, math.copysign(length, share))

    def _draw_between(self, start: Point, end: Point, share: float) -> None:
        distance = math.dist(start, end)
        if distance > 2 * CLEARANCE:
            cut = CLEARANCE / distance
            dx, dy = cut * (end[0] - start[0]), cut * (end[1] - start[1])
            ends = [(start[0] + dx, start[1] + dy), (end[0] - dx, end[1] - dy)]
            self.canvas.line(ends, BLUE if share > 0 else PINK, 0.3 + 1.5 * abs(share))

    def _draw_arrow(self, x: float, middle: float, length: float) -> None:
        """It points up if `length` is positive."""
        colour = BLUE if length > 0 else PINK
        tip, tail = middle - length / 2, middle + length / 2
        barbs = tip + math.copysign(3, length)
        self.canvas.line([(x, tail), (x, tip)], colour)
        self.canvas.line([(x - 2.5, barbs), (x, tip), (x + 2.5, barbs)], colour, 1)

    def _draw_key(self) -> None:
        """It takes the place of the bottom wall."""
        canvas, x, y = self.canvas, self.x, self.y + COURT.stop
        canvas.box(x, y, WIDTH, HEIGHT - COURT.stop, BACKGROUND)
        canvas.box(x, y, WIDTH, 1, FAINT)
        canvas.text(x + 3, y + 1.5, "↑ makes green go up", BLUE)
        canvas.text(x + WIDTH - 3, y + 1.5, "↓ makes it go down", PINK, align="right")
        key = "Arrows mark things; lines, the gaps between them."
        canvas.text(x + WIDTH / 2, y + 8.5, key, FAINT, 5.5, "centre")
        for edge in (x, x + WIDTH - 0.5):
            canvas.box(edge, self.y + COURT.start, 0.5, COURT.stop - COURT.start, TRACK)
