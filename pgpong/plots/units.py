"""Hidden units' weights, laid out on the court."""

import numpy as np

from pgpong.drawing import saliency
from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE
from pgpong.mirror import Mirrored
from pgpong.plots.figures import Figure
from pgpong.sparse import Floats, Indices, Inputs, InputTable, Rows

SHOWN, COLUMNS = 12, 4
FAINT = 0.13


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


def figure(agent: Agent, seen: InputTable) -> Figure:
    x = seen.matrix()
    votes = saliency.lean(agent, unit_effects(agent, x))
    units = np.argsort(-np.linalg.norm(agent.network.weights["W1"], axis=0) * np.abs(votes))[:SHOWN]
    opacities = np.where(tracks(agent, x, units), 1, FAINT)
    columns = min(COLUMNS, len(units))
    rows = -(-len(units) // columns)
    width, height = 86, 94
    drawing = Figure((max(2.1 * columns, 6.3), 2.3 * rows + 0.4))
    axes = drawing.add_axes((0.01, 0.01, 0.98, 0.98))  # One set draws far faster than twelve.
    for place, (unit, image) in enumerate(zip(units, unit_images(agent, units), strict=True)):
        left, top = place % columns * width, place // columns * height
        limit = float(np.quantile(np.abs(image), 0.85)) or 1
        extent = (left, left + 80, top + 80, top)
        axes.imshow(
            image,
            "RdBu_r",
            vmin=-limit,
            vmax=limit,
            extent=extent,
            interpolation="nearest",
            alpha=opacities[place],
        )
        axes.text(
            left + 40,
            top - 3,
            f"unit {unit} votes {'UP' if votes[unit] > 0 else 'DOWN'}",
            ha="center",
        )
    key = "Red: excited by a pixel appearing. Blue: by one vanishing. Bold: where it fires in play."
    axes.text((columns * width - 6) / 2, rows * height - 4, key, ha="center", color="0.3", size=9)
    axes.set(xlim=(-3, columns * width - 3), ylim=(rows * height, -12))
    axes.axis("off")
    return drawing
