"""Hidden units' weights, laid out on the court."""

import numpy as np
from matplotlib.figure import SubFigure

from pgpong.drawing import saliency
from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE
from pgpong.mirror import Mirrored
from pgpong.sparse import Floats, Indices, Inputs, Rows

SHOWN = 4
FAINT = 0.13
KEY = (
    "Each is the court. A unit fires when something appears on its red or vanishes from its blue.\n"
    "The bold streaks are where things were moving when it fired most in play."
)


def unit_effects(agent: Agent, x: Inputs) -> Floats:
    """(hidden, outputs): how much more of each output a little more of each unit's sum gives, on
    average over these steps. It is the gradient for an input that is always on, if only just."""
    faint = np.full((len(x.values), 1), 1e-6, np.float32)
    x = Inputs(np.pad(x.columns, (0, 1)), np.hstack([x.values, faint]))
    network = agent.network.plain if isinstance(agent.network, Mirrored) else agent.network
    activations, outputs = network.forward(x)
    effects = []
    for output in np.eye(outputs.shape[1], dtype=np.float32):
        d_w1 = network.backward(x, activations, np.tile(output, (len(outputs), 1)))["W1"]
        assert isinstance(d_w1, Rows)
        effects.append(d_w1.values[-1] / faint.sum())
    return np.stack(effects, axis=1)


def unit_images(agent: Agent, units: Indices) -> Floats:
    """(units, SIDE, SIDE): how much more a pixel excites a unit by appearing than by vanishing,
    halved. For the 2016 input this is exactly the unit's row of weights."""
    weights = agent.network.weights["W1"][:, units][agent.actor.encoder.places].sum(axis=1)
    appeared, vanished = weights.T.reshape(-1, 2, SIDE, SIDE).swapaxes(0, 1)
    images: Floats = (appeared - vanished) / 2 if agent.settings.split else appeared
    return images


def tracks(agent: Agent, x: Inputs, units: Indices) -> Floats:
    """(units, SIDE, SIDE): what changed in the quarter of the steps when each fired most."""
    firing = np.maximum(x.values @ agent.network.weights["W1"][x.columns][:, units], 0)
    on = np.zeros((len(units), agent.actor.encoder.size), bool)
    on[:, x.columns] = (firing > np.quantile(firing, 0.75, axis=0)).T @ np.abs(x.values) > 0
    return np.asarray(on[:, agent.actor.encoder.places[:, 0]].reshape(-1, 2, SIDE, SIDE).any(1))


def draw(part: SubFigure, agent: Agent, x: Inputs) -> None:
    votes = saliency.lean(agent, unit_effects(agent, x))
    sway = np.linalg.norm(agent.network.weights["W1"], axis=0) * np.abs(votes)
    units = np.argsort(-sway)[:SHOWN]
    images = unit_images(agent, units)
    opacities = np.where(tracks(agent, x, units), 1, FAINT)

    part.suptitle("In its weights: the hidden units with most sway", weight="bold")
    grid = part.subplots(1, len(units), squeeze=False)[0]
    for axes, unit, image, opacity in zip(grid, units, images, opacities, strict=True):
        limit = float(np.quantile(np.abs(image), 0.85)) or 1
        axes.imshow(
            image, "RdBu_r", vmin=-limit, vmax=limit, interpolation="nearest", alpha=opacity
        )
        axes.set(xticks=[], yticks=[])
        axes.set_title(f"Unit {unit} votes {'up' if votes[unit] > 0 else 'down'}", size=10)
    part.supxlabel(KEY, size=9, color="0.3")
