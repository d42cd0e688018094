"""One frame of a game and the agent's thoughts, for the window and for videos alike."""

import numpy as np
from PIL import Image, ImageDraw

from pgpong.frames import PIXELS, SIDE
from pgpong.pictures.canvas import (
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
)
from pgpong.pictures.saliency import saliency
from pgpong.plumbing.agents import Agent, value_of
from pgpong.plumbing.emulator import Pong

WIDTH, HEIGHT, PANEL = 160, 210, 136
LEFT, INNER = WIDTH + 8, PANEL - 16
COURT_TOP = 35


def screen(game: Pong, agent: Agent, show_saliency: bool) -> Image.Image:
    image = Image.fromarray(game.ale.getScreenRGB())
    if show_saliency and len(agent.changes):
        _mark_saliency(image, agent)
    return image


def _mark_saliency(image: Image.Image, agent: Agent) -> None:
    """A disc on each changed pixel, whose area is its push on the decision."""
    pushes = saliency(agent)
    radii = 6 * np.sqrt(np.abs(pushes) / (np.abs(pushes).max() + 1e-9))
    pen = ImageDraw.Draw(image, "RGBA")
    for change, push, radius in zip(agent.changes, pushes, radii, strict=True):
        row, column = divmod(int(change) % PIXELS, SIDE)
        pen.circle(
            (2 * column, COURT_TOP + 2 * row), float(radius), (*(BLUE if push > 0 else PINK), 110)
        )


class Scene:
    def __init__(self, scale: int = 2, panel: bool = True, footer: int = 0) -> None:
        self.canvas = Canvas(WIDTH + PANEL * panel, HEIGHT + footer, scale)
        self.panel = panel
        self._drawn: object = None

    def draw(self, game: Pong, agent: Agent, show_saliency: bool = False) -> Image.Image:
        self.canvas.picture(0, 0, screen(game, agent, show_saliency))
        if self.panel and agent.outputs is not self._drawn:  # It changes once a step, not a frame.
            self._drawn = agent.outputs
            self.canvas.box(WIDTH, 0, PANEL, HEIGHT, BACKGROUND)
            self._draw_input(agent)
            self._draw_opinions(agent)
        return self.canvas.image

    def _draw_input(self, agent: Agent) -> None:
        canvas = self.canvas
        view = np.zeros((PIXELS, 3), np.uint8)
        view[agent.changes % PIXELS] = np.array([TEXT, ORANGE])[agent.changes // PIXELS]
        canvas.text(LEFT, 4, "What the network sees")
        canvas.picture(LEFT, 15, Image.fromarray(view.reshape(SIDE, SIDE, 3)), INNER / SIDE)
        canvas.text(LEFT, 136, "appeared", TEXT, 6)
        canvas.text(LEFT + INNER, 136, "vanished", ORANGE, 6, align=1)

    def _draw_opinions(self, agent: Agent) -> None:
        if agent.settings.recipe == "dqn":
            gap, mean = map(float, agent.outputs)
            title = f"Q: down {mean - gap:+.2f}, up {mean + gap:+.2f}"
            self._meter(148, title, 10 * gap, ("down", PINK), ("up", BLUE))
        else:
            chance = agent.chance_of_up
            self._meter(
                148,
                f"Probability of UP: {chance:.0%}",
                2 * chance - 1,
                ("down", PINK),
                ("up", BLUE),
            )
        value = value_of(agent.settings.recipe, agent.outputs)
        if value is None:
            self.canvas.text(LEFT, 179, "This agent makes no estimate", FAINT)
            self.canvas.text(LEFT, 188, "of who wins the point.", FAINT)
        else:
            title = f"Who wins the point: {float(value):+.2f}"
            self._meter(179, title, float(value), ("computer", ORANGE), ("agent", GREEN))

    def _meter(
        self, y: int, title: str, lean: float, low: tuple[str, Colour], high: tuple[str, Colour]
    ) -> None:
        """A bar that grows from the middle, for `lean` from -1 to 1."""
        canvas, reach = self.canvas, max(-1, min(1, lean)) * INNER / 2
        canvas.text(LEFT, y, title)
        canvas.box(LEFT, y + 11, INNER, 6, TRACK)
        canvas.box(
            LEFT + INNER / 2 + min(reach, 0), y + 11, abs(reach), 6, (high if lean > 0 else low)[1]
        )
        canvas.text(LEFT, y + 18, *low, size=6)
        canvas.text(LEFT + INNER, y + 18, *high, size=6, align=1)
