"""One frame of two agents' game, with each one's name and thinking on its own side."""

import textwrap

from pgpong.atari.emulator import Pong
from pgpong.drawing import court, gauges, names
from pgpong.drawing.canvas import Canvas
from pgpong.drawing.court import HEIGHT, WIDTH, Box
from pgpong.drawing.palette import BACKGROUND, FAINT, GREEN, ORANGE, WHITE, Colour
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Duel

SIDE_PANEL, MARGIN = 80, 5
INNER = SIDE_PANEL - 2 * MARGIN
THINKING = 68  # Above this a side has its player's name, and below it what changes.


class DuelScene:
    def __init__(self, duel: Duel, caption: str) -> None:
        assert isinstance(duel.left, Agent)
        assert isinstance(duel.player, Agent)
        self.game, self.canvas = duel.game, Canvas(WIDTH + 2 * SIDE_PANEL, HEIGHT, 2)
        left, right = names.own_names(duel.left, duel.player)
        self.sides = (
            Side(self.canvas, MARGIN, duel.left, left, ORANGE),
            Side(self.canvas, SIDE_PANEL + WIDTH + MARGIN, duel.player, right, GREEN),
        )
        self._caption = caption

    def draw(self) -> Canvas:
        canvas, game = self.canvas, self.game
        court.draw(canvas, SIDE_PANEL, 0, game)
        for side in self.sides:
            side.draw(game)
        caption = "The cartridge's clock stopped play" if game.result.truncated else self._caption
        canvas.box(SIDE_PANEL, HEIGHT - 11, WIDTH, 11, BACKGROUND)
        canvas.text(canvas.width / 2, HEIGHT - 10, caption, WHITE, 7, "centre")
        return canvas


class Side:
    def __init__(self, canvas: Canvas, x: int, agent: Agent, name: str, colour: Colour) -> None:
        self.canvas, self.x, self.agent, self.colour = canvas, x, agent, colour
        self.outlook = gauges.Outlook()
        self._drawn: object = None

        lines = textwrap.wrap(name, 11, max_lines=3, placeholder="…")
        for line, words in enumerate(lines):
            canvas.text(x, 5 + 11 * line, words, colour, 10)
        canvas.text(x, 8 + 11 * len(lines), names.summary(agent), FAINT)

    def draw(self, game: Pong) -> None:
        canvas, x, agent = self.canvas, self.x, self.agent
        if agent.outputs is self._drawn:  # It changes once a step, not once a frame.
            return
        self._drawn = agent.outputs
        self.outlook.follow(game, agent)
        canvas.box(x - 2, THINKING, INNER + 4, HEIGHT - THINKING, BACKGROUND)
        canvas.text(x, THINKING, gauges.moves_title(agent))
        gauges.draw_moves(canvas, Box(x, THINKING + 10, INNER, 36), agent)
        canvas.text(x, 124, "Outlook for this point")
        self.outlook.draw(canvas, Box(x, 134, INNER, 60), game, self.colour)
