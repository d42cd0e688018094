"""One frame of a game and the agent's thinking, for the window and for videos alike."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from pgpong.atari.emulator import Pong
from pgpong.drawing import saliency
from pgpong.drawing.canvas import (
    BACKGROUND,
    BLUE,
    FAINT,
    GREEN,
    ORANGE,
    PINK,
    TEXT,
    TRACK,
    Canvas,
    Colour,
)  # fmt: skip
from pgpong.evaluation.agent import Agent, Player
from pgpong.frames import PIXELS, SIDE, STRIDE

WIDTH, HEIGHT, PANEL = 160, 210, 136
LEFT, INNER = WIDTH + 8, PANEL - 16
VIEW, VIEW_TOP = 120, 14
COURT_TOP = 35
COLOURS = {"up": BLUE, "do": PINK}  # By a move's first letters.


def screen(game: Pong, player: Player, show_saliency: bool = False) -> Image.Image:
    image = Image.fromarray(game.picture())
    if show_saliency and isinstance(player, Agent) and len(player.actor.inputs.columns):
        marks = _saliency_marks(player, game, game.steps)
        image.paste(marks, mask=marks)
    return image


@lru_cache(maxsize=8)  # They change once a step of a game, not once a frame.
def _saliency_marks(agent: Agent, _game: Pong, _step: int) -> Image.Image:
    """A disc for each pixel's push on the move, and a line for each offset's."""
    push, places, links = saliency.pushes(agent), saliency.lit_places(agent), saliency.links(agent)
    of_places = saliency.shared_out(push, list(agent.actor.encoder.places[places]))
    of_links = saliency.shared_out(push, [link.inputs for link in links])
    most = np.abs([*of_places, *of_links, 1e-9]).max()
    marks = Image.new("RGBA", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(marks)
    for i in np.abs(of_links).argsort():  # A mark replaces what is under it, so faint ones first.
        link, size = links[i], float(of_links[i] / most)
        ends = [(STRIDE * x, COURT_TOP + STRIDE * y) for x, y in (link.start, link.end)]
        colour = BLUE if size > 0 else PINK
        pen.line(ends, (*colour, int(230 * abs(size))), 1 + int(abs(size) > 0.6))
    for place, size in zip(places.tolist(), (of_places / most).tolist(), strict=True):
        y, x = divmod(place % PIXELS, SIDE)
        colour = BLUE if size > 0 else PINK
        pen.circle((STRIDE * x, COURT_TOP + STRIDE * y), 6 * abs(size) ** 0.5, (*colour, 170))
    return marks


class Scene:
    def __init__(self, scale: int = 2, panel: bool = True, footer: int = 0) -> None:
        self.canvas = Canvas(WIDTH + PANEL * panel, HEIGHT + footer, scale)
        self.panel = panel
        self._drawn: object = None

    def draw(self, game: Pong, player: Player, show_saliency: bool = False) -> Image.Image:
        self.canvas.picture(0, 0, screen(game, player, show_saliency))
        # The panel changes once a step, not once a frame.
        if self.panel and isinstance(player, Agent) and player.outputs is not self._drawn:
            self._drawn = player.outputs
            self.canvas.box(WIDTH, 0, PANEL, HEIGHT, BACKGROUND)
            self._draw_inputs(player)
            self._draw_moves(player)
            self._draw_value(player)
        return self.canvas.image

    def _draw_inputs(self, agent: Agent) -> None:
        """The finest cells of places that are on, and a line for each offset between two spots."""
        canvas, actor, settings = self.canvas, agent.actor, agent.settings
        on = np.zeros(actor.encoder.size)
        on[actor.inputs.columns] = actor.inputs.values
        first, second = on[actor.encoder.places[:, 0]].reshape(2, SIDE, SIDE, 1)
        second = second if settings.split else -second
        view = np.maximum((first > 0) * TEXT, (second > 0) * ORANGE) * (
            0.3 if settings.offsets else 1
        )
        canvas.text(LEFT, 3, "What the network sees")
        canvas.picture(LEFT, VIEW_TOP, Image.fromarray(view.astype(np.uint8)), VIEW / SIDE)

        def at(x: float, y: float) -> tuple[float, float]:
            return LEFT + (x + 0.5) * VIEW / SIDE, VIEW_TOP + (y + 0.5) * VIEW / SIDE

        for link in saliency.links(agent):
            if len(link.inputs):  # Near pairs fall on more grids.
                colour = GREEN if len(link.inputs) > 1 else TRACK
                canvas.line(at(*link.start), at(*link.end), colour)
        if settings.offsets and actor.now:
            for frame, colour in ((actor.before, ORANGE), (actor.now, TEXT)):
                for x, y in (at(*spot) for spot in frame.spots):
                    canvas.box(x - 1, y - 1, 2.5, 2.5, colour)
        two_frames = settings.stack or settings.offsets
        canvas.text(LEFT, 135, "now" if two_frames else "appeared", TEXT, 6)
        canvas.text(LEFT + INNER / 2, 135, "offsets" * bool(settings.offsets), GREEN, 6, align=0.5)
        canvas.text(LEFT + INNER, 135, "before" if two_frames else "vanished", ORANGE, 6, align=1)

    def _draw_moves(self, agent: Agent) -> None:
        canvas, moves = self.canvas, agent.settings.moves
        row, values = min(10, 33 / len(moves)), agent.learner.preferences(agent.outputs)
        for i, (move, chance) in enumerate(zip(moves, agent.chances, strict=True)):
            y, size, made = (
                146 + i * row,
                min(7, row - 0.5),
                TEXT if i == agent.actor.move else FAINT,
            )
            canvas.text(LEFT, y, move, made, size)
            canvas.box(LEFT + 24, y + 0.2 * row, 64, 0.6 * row, TRACK)
            canvas.box(
                LEFT + 24,
                y + 0.2 * row,
                64 * float(chance),
                0.6 * row,
                COLOURS.get(move[:2], FAINT),
            )
            number = (
                f"{chance:.0%}"
                if agent.learner.PREFERENCE == "logit"
                else f"{agent.learner.PREFERENCE} {values[i]:+.2f}"
            )
            canvas.text(LEFT + INNER, y, number, made, size, align=1)

    def _draw_value(self, agent: Agent) -> None:
        canvas, value, y = self.canvas, agent.learner.value(agent.outputs), 181
        if value is None:
            canvas.text(LEFT, y, "This agent makes no estimate", FAINT)
            canvas.text(LEFT, y + 9, "of who wins the point.", FAINT)
            return
        reach = max(-1, min(1, float(value))) * INNER / 2  # The bar grows from the middle.
        colour: Colour = GREEN if value > 0 else ORANGE
        canvas.text(LEFT, y, f"Who wins the point: {float(value):+.2f}")
        canvas.box(LEFT, y + 11, INNER, 6, TRACK)
        canvas.box(LEFT + INNER / 2 + min(reach, 0), y + 11, abs(reach), 6, colour)
        canvas.text(LEFT, y + 18, "computer", ORANGE, 6)
        canvas.text(LEFT + INNER, y + 18, "agent", GREEN, 6, align=1)
