"""The weights of the offsets between the ball and the agent's paddle, laid out around it."""

import numpy as np
from matplotlib.figure import SubFigure
from matplotlib.patches import Rectangle

from pgpong.drawing import saliency
from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE, STRIDE
from pgpong.inputs import HALVES, PAIRINGS, SPAN
from pgpong.mirror import Mirrored
from pgpong.plots.figures import LEAN, PLAYER
from pgpong.plots.units import unit_effects
from pgpong.sparse import Floats, Inputs

# What is shown around the paddle, in the screen's pixels.
LEFT, RIGHT, TOP, BOTTOM = -40, 10, -32, 34
SAME_FRAME = (0, 2)  # The pairings of two spots that are both in this frame, or both in the last.


def pulls(agent: Agent, x: Inputs) -> Floats:
    """(inputs, outputs): what turning on each input adds to each output, on average in play."""
    added: Floats = agent.network.weights["W1"] @ unit_effects(agent, x)
    if isinstance(agent.network, Mirrored):
        added = added + added[agent.network.flip] @ agent.network.swap
    return added


def around_paddle(agent: Agent, pull: Floats) -> Floats:
    """The sum of the pulls of all the offsets that a ball turns on, for a ball at each place."""
    grids = agent.actor.encoder.offsets.reshape(PAIRINGS, HALVES, SPAN, SPAN, -1)
    ys = slice(SIDE + TOP // STRIDE, SIDE + BOTTOM // STRIDE)
    xs = slice(SIDE + LEFT // STRIDE, SIDE + RIGHT // STRIDE)
    cells = grids[SAME_FRAME, -1, ys, xs]  # (pairings, y, x, grids)
    total: Floats = np.pad(pull, (0, 1))[cells].sum(axis=(0, -1))  # Out of reach, -1, adds nothing.
    return total


def draw(part: SubFigure, agent: Agent, x: Inputs) -> None:
    image = around_paddle(agent, saliency.lean(agent, pulls(agent, x)))
    limit = float(np.quantile(np.abs(image), 0.95)) or 1

    part.suptitle("In its weights: what a ball near the paddle means", weight="bold")
    axes = part.subplots()
    shown = axes.imshow(image, LEAN, vmin=-limit, vmax=limit, extent=(LEFT, RIGHT, BOTTOM, TOP))
    axes.add_patch(Rectangle((0, -7), 4, 16, facecolor=PLAYER, edgecolor="black"))
    axes.set(xticks=[], yticks=[])
    axes.set_title("A ball here tells it to…", size=10)
    bar = part.colorbar(shown, axes.inset_axes((1.06, 0.05, 0.06, 0.9)))
    bar.set_ticks([-limit, limit], labels=["go down", "go up"])
