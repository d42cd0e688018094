"""`weights`: hidden units' weights, laid out on the court."""

from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pgpong.frames import PIXELS, SIDE, Floats, Indices
from pgpong.network import Network
from pgpong.pictures.curves import save
from pgpong.pictures.outputs import IMAGES, check_output
from pgpong.plumbing.agents import Agent
from pgpong.plumbing.emulator import Pong
from pgpong.plumbing.matches import match

SHOWN = 12
TRACK_STEPS = 800
FAINT = 0.13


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


def tracks(agent: Agent, units: Indices) -> NDArray[np.bool_]:
    """(units, 80, 80): the pixels that changed in the quarter of a short game when each fired most.

    Pooling smears a weight over its cell. These pick out the places that the ball really crosses.
    """
    moments = islice(match(Pong(agent.settings.env), agent, seed=0), 0, 4 * TRACK_STEPS, 4)
    seen = [(agent.changes % PIXELS, agent.hidden[units]) for _ in moments]
    firing = np.array([hidden for _, hidden in seen])
    crossed = np.zeros((len(units), PIXELS), bool)
    for (pixels, _), most in zip(seen, firing > np.quantile(firing, 0.75, axis=0), strict=True):
        crossed[np.ix_(most, pixels)] = True
    return crossed.reshape(-1, SIDE, SIDE)


def units_figure(agent: Agent, columns: int = 4) -> Figure:
    network = agent.network
    units = strongest(network, SHOWN)
    images = unit_images(network, units)
    opacities = np.where(tracks(agent, units), 1, FAINT)
    columns = min(columns, len(units))
    rows = -(-len(units) // columns)
    width, height = SIDE + 6, SIDE + 14
    figure = Figure((max(2.1 * columns, 6.3), 2.3 * rows + 0.4))
    axes = figure.add_axes(
        (0.01, 0.01, 0.98, 0.98)
    )  # One set of axes draws far faster than twelve.
    for place, (unit, image) in enumerate(zip(units, images, strict=True)):
        x, y = place % columns * width, place // columns * height
        limit = float(np.quantile(np.abs(image), 0.85)) or 1
        extent = (x, x + SIDE, y + SIDE, y)
        axes.imshow(
            image,
            "RdBu_r",
            vmin=-limit,
            vmax=limit,
            extent=extent,
            interpolation="nearest",
            alpha=opacities[place],
        )
        vote = "UP" if network.weights["W2"][unit, 0] > 0 else "DOWN"
        axes.text(x + SIDE / 2, y - 3, f"unit {unit} votes {vote}", ha="center")
    key = "Red: excited by a pixel appearing. Blue: by one vanishing. Bold: where it fires in play."
    axes.text((columns * width - 6) / 2, rows * height - 4, key, ha="center", color="0.3", size=9)
    axes.set(xlim=(-3, columns * width - 3), ylim=(rows * height, -12))
    axes.axis("off")
    return figure


def draw(agent: Agent, out: Path) -> None:
    check_output(out, IMAGES)
    save(units_figure(agent), out)
