"""What each input says for each move, laid out over offsets and over the court."""

import numpy as np
from matplotlib.patches import Rectangle

from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE, STRIDE
from pgpong.inputs import HALVES, PAIRINGS, SPAN
from pgpong.mirror import Mirrored
from pgpong.plots.figures import Figure
from pgpong.plots.units import unit_effects
from pgpong.sparse import Floats, Indices, InputTable

# title, pairing, and the window in the screen's pixels: left, right, top, bottom
VIEWS = [
    ("A ball is here,\nseen from the paddle", 0, (-56, 10, -32, 34)),
    ("A ball was here a step ago,\nseen from the paddle", 2, (-56, 10, -32, 34)),
    ("Something has come from here\nto the cross", 1, (-24, 26, -24, 26)),
]


def pulls(agent: Agent, seen: InputTable) -> dict[str, Floats]:
    """What turning on each input adds to each move and to the value, on average in play."""
    x, learner = seen.matrix(), agent.learner
    added = agent.network.weights["W1"] @ unit_effects(agent, x)  # (inputs, outputs)
    if isinstance(agent.network, Mirrored):
        added = added + added[agent.network.flip] @ agent.network.swap
    preferences = learner.preferences(added)
    preferences = preferences - preferences.mean(axis=1, keepdims=True)
    rows = {
        move.upper(): pull for move, pull in zip(agent.settings.moves, preferences.T, strict=True)
    }
    usual = agent.network.forward(x)[1].mean(axis=0)
    value, usual_value = learner.value(usual + added), learner.value(usual)
    if value is not None and usual_value is not None:
        rows["winning\nthe point"] = value - usual_value
    return rows


def summed(pull: Floats, cells: Indices) -> Floats:
    """The sum over the grids, which are the last axis. Out of a grid's reach, -1, adds nothing."""
    total: Floats = np.pad(pull, (0, 1))[cells].sum(axis=-1)
    return total


def figure(agent: Agent, seen: InputTable) -> Figure:
    encoder, rows = agent.actor.encoder, pulls(agent, seen)
    offsets = encoder.offsets.reshape(PAIRINGS, HALVES, SPAN, SPAN, -1)
    drawing = Figure((9.5, 2.15 * len(rows) + 1), layout="constrained")
    grid = drawing.subplots(len(rows), len(VIEWS) + 1, squeeze=False)
    for row, (name, pull) in zip(grid, rows.items(), strict=True):
        images = []
        for _, pairing, (left, right, top, bottom) in VIEWS:
            ys, xs = (
                slice(SIDE + a // STRIDE, SIDE + b // STRIDE)
                for a, b in ((top, bottom), (left, right))
            )
            images.append((summed(pull, offsets[pairing, -1, ys, xs]), (left, right, bottom, top)))
        images.append((summed(pull, encoder.places).reshape(-1, SIDE, SIDE)[0], (0, 160, 160, 0)))
        limit = max(float(np.quantile(np.abs(image), 0.97)) for image, _ in images) or 1
        for axes, (image, extent) in zip(row, images, strict=True):
            axes.imshow(
                image, "RdBu_r", vmin=-limit, vmax=limit, extent=extent, interpolation="nearest"
            )
            axes.set(xticks=[], yticks=[])
        for axes in row[:2]:
            axes.add_patch(Rectangle((0, -7), 4, 16, fill=False, linewidth=1.5))
        row[2].plot(1, 1, "k+", markersize=12)
        row[0].set_ylabel(name, size=12, weight="bold")
    for axes, title in zip(
        grid[0],
        [*(view[0] for view in VIEWS), "Something appeared here,\non the court"],
        strict=True,
    ):
        axes.set_title(title, size=9)
    drawing.supxlabel(
        "Red speaks for that row, and blue against it. The outline is the agent's paddle.", size=10
    )
    return drawing
