"""`weights`: hidden units' weights, laid out on the court."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pgpong.frames import SIDE, Floats, Indices
from pgpong.network import Network
from pgpong.pictures.curves import save
from pgpong.pictures.outputs import IMAGES, check_output
from pgpong.plumbing.agents import Agent

SHOWN = 12


def unit_images(network: Network, units: Indices) -> Floats:
    """(units, 80, 80): how much more a pixel excites a unit by appearing than by vanishing, halved.

    For the 2016 input this is exactly the unit's row of weights.
    """
    encoding = network.encoding
    per_change = network.weights["W1"][:, units][encoding.table].sum(axis=1) * encoding.sign[:, :1]
    appeared, vanished = per_change.T.reshape(-1, 2, SIDE, SIDE).swapaxes(0, 1)
    images: Floats = (appeared - vanished) / 2
    return images


def strongest(network: Network, count: int) -> Indices:
    """The units with most sway over the move: the size of their weights in, times the one out."""
    sway = np.linalg.norm(network.weights["W1"], axis=0) * np.abs(network.weights["W2"][:, 0])
    return np.argsort(-sway)[:count]


def units_figure(network: Network, columns: int = 4) -> Figure:
    units = strongest(network, SHOWN)
    columns = min(columns, len(units))
    rows = -(-len(units) // columns)
    width, height = SIDE + 6, SIDE + 14
    figure = Figure((max(2.1 * columns, 6.3), 2.3 * rows + 0.4))
    axes = figure.add_axes(
        (0.01, 0.01, 0.98, 0.98)
    )  # One set of axes draws far faster than twelve.
    for place, (unit, image) in enumerate(zip(units, unit_images(network, units), strict=True)):
        x, y = place % columns * width, place // columns * height
        limit = float(np.quantile(np.abs(image), 0.995)) or 1
        extent = (x, x + SIDE, y + SIDE, y)
        axes.imshow(
            image, "RdBu_r", vmin=-limit, vmax=limit, extent=extent, interpolation="nearest"
        )
        vote = "UP" if network.weights["W2"][unit, 0] > 0 else "DOWN"
        axes.text(x + SIDE / 2, y - 3, f"unit {unit} votes {vote}", ha="center")
    key = "Red: excited by a pixel appearing here. Blue: by one vanishing."
    axes.text((columns * width - 6) / 2, rows * height - 4, key, ha="center", color="0.3")
    axes.set(xlim=(-3, columns * width - 3), ylim=(rows * height, -12))
    axes.axis("off")
    return figure


def draw(agent: Agent, out: Path) -> None:
    check_output(out, IMAGES)
    save(units_figure(agent.network), out)
