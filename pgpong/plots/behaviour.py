"""What an agent does: it is shown a ball at each place on the court, and asked for its move."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import SubFigure
from matplotlib.patches import Patch, Rectangle

from pgpong import policy
from pgpong.drawing.court import HEIGHT, WIDTH
from pgpong.drawing.saliency import directions
from pgpong.evaluation.agent import Agent
from pgpong.frames import COURT, Screen
from pgpong.plots.figures import DOWN, LEAN, OUTLOOK, PLAYER, STAY, UP
from pgpong.settings import MOVES
from pgpong.sparse import Floats

# In the screen's pixels, from the top left of the court.
DEPTH = COURT.stop - COURT.start
LEFT_PADDLE, RIGHT_PADDLE = 16, 140
PADDLE_WIDTH, PADDLE_HEIGHT = 4, 16
CELL = 4
XS = range(LEFT_PADDLE + 2 * CELL, RIGHT_PADDLE, CELL)
YS = range(0, DEPTH, CELL)

SPEED = 4  # Pixels to the right in a step, as after a serve.
SLOPES = {"rising ↗": -4, "flying level →": 0, "falling ↘": 4}  # Pixels down in a step.


class Answers(NamedTuple):
    """Both are (YS, XS)."""

    directions: Floats  # 1 is up and -1 is down. For an agent that samples, their mean.
    values: Floats | None


def staged(x: int, y: int) -> Screen:
    """A screen with the ball at (x, y). The agent waits in the middle, and the computer follows."""
    screen = np.zeros((HEIGHT, WIDTH), np.uint8)
    court = screen[COURT]
    court[y : y + 4, x : x + 2] = 1
    for left, middle in ((LEFT_PADDLE, y + 2), (RIGHT_PADDLE, DEPTH // 2)):
        top = max(middle - PADDLE_HEIGHT // 2, 0)
        court[top : middle + PADDLE_HEIGHT // 2, left : left + PADDLE_WIDTH] = 1
    return screen


def ask(agent: Agent, slope: int) -> Answers:
    actor, outputs = agent.twin(agent.rng).actor, []
    for y in YS:
        last_y = y - slope
        if not 0 <= last_y < DEPTH:  # It has just come off a wall.
            last_y = y + slope
        for x in XS:
            actor.reset(staged(x - SPEED, last_y), MOVES["stay"])
            actor.look(staged(x, y))
            outputs.append(actor.outputs)
    table = np.reshape(outputs, (len(YS), len(XS), -1))
    learner, sides = agent.learner, directions(agent)
    if agent.sample:
        moves = learner.chances(table, agent.settings, agent.steps) @ sides
    else:
        moves = sides[policy.best(learner.preferences(table))]
    return Answers(moves, learner.value(table))


def answers(agent: Agent) -> list[Answers]:
    return [ask(agent, slope) for slope in SLOPES.values()]


def draw_moves(part: SubFigure, answers: list[Answers]) -> None:
    part.suptitle("What it does about a ball that is coming from each place", weight="bold")
    for axes, ball, answer in zip(part.subplots(1, 3), SLOPES, answers, strict=True):
        _draw_court(axes, ball, answer.directions, LEAN)
    key = {
        "it goes up": UP,
        "it stays, or\ntosses a coin": STAY,
        "it goes down": DOWN,
        "its paddle": PLAYER,
    }
    patches = [Patch(fc=colour, ec="0.5", label=words) for words, colour in key.items()]
    axes.legend(handles=patches, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def draw_values(part: SubFigure, answers: list[Answers]) -> None:
    part.suptitle("What it then expects from the point", weight="bold")
    for axes, ball, answer in zip(part.subplots(1, 3), SLOPES, answers, strict=True):
        assert answer.values is not None
        _draw_court(axes, ball, answer.values, OUTLOOK)
    bar = part.colorbar(axes.images[0], axes.inset_axes((1.06, 0.05, 0.06, 0.9)))
    bar.set_ticks([1, 0, -1], labels=["+1 sure to win", "0 even", "−1 sure to lose"])


def _draw_court(axes: Axes, ball: str, image: Floats, colours: Colormap) -> None:
    axes.imshow(image, colours, vmin=-1, vmax=1, extent=(XS.start, XS.stop, DEPTH, 0))
    top = (DEPTH - PADDLE_HEIGHT) / 2
    axes.add_patch(Rectangle((RIGHT_PADDLE, top), PADDLE_WIDTH, PADDLE_HEIGHT, color=PLAYER))
    axes.set(xlim=(XS.start, RIGHT_PADDLE + 10), ylim=(DEPTH, 0), xticks=[], yticks=[])
    axes.set_title(f"The ball is {ball}", size=10)
