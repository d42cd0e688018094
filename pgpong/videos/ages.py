"""`record --ages`: one run at several ages, each playing its own game, side by side."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pgpong.drawing import court, names
from pgpong.drawing.arrows import Arrows
from pgpong.drawing.canvas import Canvas
from pgpong.drawing.court import HEIGHT, WIDTH
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.evaluation.variant import Variant
from pgpong.options.checks import checked
from pgpong.options.numbers import Whole
from pgpong.videos.film import Film, Seconds

MOST_AGES = 6
GAP, TITLE = 4, 14


def spread(agents: Sequence[Agent], most: int) -> list[Agent]:
    """Youngest first: the youngest, the oldest, and others evenly between them."""
    by_age = {agent.steps: agent for agent in agents}
    ages = sorted(by_age)
    places = np.linspace(0, len(ages) - 1, min(most, len(ages))).round().astype(int)
    return [by_age[ages[place]] for place in places]


def record_ages(
    agents: Sequence[Agent],
    out: Path,
    seconds: Seconds,
    seed: Whole,
    variant: Variant,
    saliency: bool = False,
) -> None:
    film, agents = Film(out, seconds), spread(agents, MOST_AGES)
    matches = [Match(variant.pong(), agent, checked("seed", seed)) for agent in agents]

    columns = 2 if len(agents) == 4 else min(len(agents), 3)
    rows = math.ceil(len(agents) / columns)
    canvas = Canvas(columns * (WIDTH + GAP), rows * (HEIGHT + TITLE), 2)
    tiles = []
    for place, agent in enumerate(agents):
        row, column = divmod(place, columns)
        x, y = column * (WIDTH + GAP) + GAP // 2, row * (HEIGHT + TITLE)
        title = f"Green after {names.age(agent.steps)} steps"
        canvas.text(x + WIDTH / 2, y + 1, title, size=9, align="centre")
        tiles.append(Arrows(canvas, x, y + TITLE))

    def draw() -> Canvas:
        for tile, match in zip(tiles, matches, strict=True):
            if saliency and isinstance(match.player, Agent):
                tile.draw(match.game, match.player)
            else:
                court.draw(canvas, tile.x, tile.y, match.game)
        return canvas

    film.write(film.of_game(itertools.zip_longest(*matches), matches[0].game, draw))
