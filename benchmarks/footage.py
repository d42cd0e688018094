"""What the pictures of chapters 1 to 6 share: a record of real play, and one look."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import gymnasium as gym
import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pgpong import frames

IMAGES = Path(__file__).parents[1] / "docs/images"
WIDTH = 7.2  # Inches: with 11-point type, this can still be read on a phone.
BLUE, GREEN, ORANGE, GREY = "#2166ac", "#00876c", "#d95f02", "0.4"
PADDLES = {"computer": 9, "agent": 70}  # The column of each one's face.
HIT = {"marker": "*", "markersize": 13, "color": "gold", "mec": "black", "linestyle": ""}

matplotlib.rcParams.update({"font.size": 11, "axes.titlesize": 11, "legend.frameon": False})
matplotlib.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})


class Step(NamedTuple):
    frame: np.ndarray
    court: np.ndarray
    before: np.ndarray  # The last step's court.
    outputs: np.ndarray
    chance_of_up: float
    action: int
    reward: float

    @property
    def difference(self):
        return 1.0 * self.court - self.before

    @property
    def ball(self):
        """Its (x, y), or NaNs while it is out of sight. Only a ball is outside the lanes."""
        balls = [(x, y) for x, y in frames.spots(self.court) if x not in (8, 70)]
        return balls[0] if balls else (np.nan, np.nan)


def record(agent, steps, seed=0):
    """Up to that many steps of one game."""
    played = []
    with gym.make("ale_py:ALE/Pong-v5") as env:
        frame, _ = env.reset(seed=seed)
        agent.reset()
        before, over = frames.court(frame[..., 0]), False
        while not over and len(played) < steps:
            court, action = frames.court(frame[..., 0]), agent.act(frame)
            seen = frame, court, before, agent.outputs, agent.chance_of_up
            frame, reward, over, _, _ = env.step(action)
            played.append(Step(*seen, action, reward))
            before = court
    return played


def rallies(played):
    ends = [t + 1 for t, step in enumerate(played) if step.reward]
    return [played[start:end] for start, end in pairwise([0, *ends])]


def hits(played):
    """The steps at which the ball turns back from the agent's paddle."""
    x = {t: step.ball[0] for t, step in enumerate(played) if step.ball[0] < PADDLES["agent"]}
    moves = [(t, x[later] - x[t]) for t, later in pairwise(x) if x[later] != x[t]]
    turns = [t for (_, before), (t, after) in pairwise(moves) if before > 0 > after]
    return [t for t in turns if x[t] > 60 and x.get(t + 2, 0) > 50]  # Not a miss, and a new serve.


def new_figure(height, layout="constrained"):
    return Figure((WIDTH, height), layout=layout)


def save(figure, name):
    figure.savefig(IMAGES / name, dpi=120, bbox_inches="tight", pad_inches=0.12)
    print(f"Wrote {IMAGES / name}")


def key(figure, marks, columns=None):
    """Under the picture. `marks` gives each label the style of its line or marker."""
    handles = [Line2D([], [], label=label, **style) for label, style in marks.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=columns or len(marks))


def square(colour):
    return {"marker": "s", "markersize": 10, "color": colour, "linestyle": "", "mec": GREY}


def show(axes, image, colours=None, **options):
    """An image in a plain frame."""
    drawn = axes.imshow(image, colours, interpolation="nearest", **options)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=GREY)
    return drawn


def show_difference(axes, step):
    show(axes, step.difference, "bwr", vmin=-1, vmax=1)


def show_ball(axes, played):
    """How far across the court the ball is, at each step."""
    axes.plot([step.ball[0] for step in played], ".-", color=GREY, markersize=3, linewidth=1)
    for column in PADDLES.values():
        axes.axhline(column, color="0.8", linewidth=1, zorder=0)
    axes.set_yticks(list(PADDLES.values()), list(PADDLES))
    axes.set_ylim(-5, 85)
    axes.set_title("Where the ball is, between the paddles", loc="left")
    for t in hits(played):
        axes.plot(t, played[t].ball[0], **HIT)
