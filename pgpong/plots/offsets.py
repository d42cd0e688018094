"""The weights of the offsets between the ball and the agent's paddle, laid out around it."""

import numpy as np
from matplotlib.figure import SubFigure
from matplotlib.patches import Rectangle

from pgpong.drawing import saliency
from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE, STRIDE
from pgpong.inputs import HALVES, PAIRINGS, SPAN
from pgpong.mirror import Mirrored
from pgpong.plots.figures import LEAN, OUTLOOK, PLAYER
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
    added = pulls(agent, x)
    panels = [("A ball here tells it to…", saliency.lean(agent, added), LEAN, ["go down", "go up"])]
    usual = agent.network.forward(x)[1].mean(axis=0)
    value, usual_value = agent.learner.value(usual + added), agent.learner.value(usual)
    if value is not None and usual_value is not None:
        panels.append(("A ball here is…", value - usual_value, OUTLOOK, ["bad news", "good news"]))

    part.suptitle("In its weights: what a ball near the paddle means", weight="bold")
    for axes, (title, pull, colours, ends) in zip(
        part.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
    ):
        image = around_paddle(agent, pull)
        limit = float(np.quantile(np.abs(image), 0.95)) or 1
        shown = axes.imshow(
            image, colours, vmin=-limit, vmax=limit, extent=(LEFT, RIGHT, BOTTOM, TOP)
        )
        axes.add_patch(Rectangle((0, -7), 4, 16, facecolor=PLAYER, edgecolor="black"))
        axes.set(xticks=[], yticks=[])
        axes.set_title(title, size=10)
        bar = part.colorbar(shown, axes.inset_axes((1.06, 0.05, 0.06, 0.9)))
        bar.set_ticks([-limit, limit], labels=ends)
