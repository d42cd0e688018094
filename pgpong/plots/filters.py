"""A convolutional network's filters, and what each layer makes of a real frame."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from pgpong.convolution import CHANNELS, LAYERS, convolve
from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE
from pgpong.sparse import Floats, Inputs

ACROSS = 16


def _tiles(
    axes: Axes, images: Floats, title: str, signed: bool = False, across: int = ACROSS
) -> None:
    """Draw (count, side, side) images in rows, with a gap between them."""
    limit = float(np.abs(images).max()) or 1
    gaps = ((0, -len(images) % across), (0, 1), (0, 1))
    padded = np.pad(images.astype(float), gaps, constant_values=np.nan)
    rows = padded.reshape(-1, across, *padded.shape[1:])
    sheet = np.vstack([np.hstack(list(row)) for row in rows])
    colours, lowest = ("RdBu_r", -limit) if signed else ("magma", 0)
    axes.imshow(sheet, colours, vmin=lowest, vmax=limit, interpolation="nearest")
    axes.set_title(title, size=10)
    axes.axis("off")


def draw(part: SubFigure, agent: Agent, x: Inputs) -> None:
    weights = agent.network.weights
    # The moment with most going on just short of the agent's side: the ball on its way.
    column = x.columns % SIDE / SIDE
    step = int((x.values @ ((column > 0.65) & (column < 0.8))).argmax())
    image = np.zeros(CHANNELS * SIDE * SIDE, np.float32)
    image[x.columns] = x.values[step]
    layers = convolve(weights, np.moveaxis(image.reshape(1, CHANNELS, SIDE, SIDE), 1, -1))
    frames, *maps = (layer[0] for layer in layers)

    part.suptitle("In its weights: the filters, and what they make of one frame", weight="bold")
    heights = [2, 1.5, *(1.6 for _ in maps)]
    top, second, *below = part.subplots(len(heights), 1, height_ratios=heights)
    _tiles(top, np.moveaxis(frames, -1, 0), "A frame, and the one before", across=CHANNELS)
    name, (size, _, count) = next(iter(LAYERS.items()))
    kernels = weights[name].reshape(size, size, CHANNELS, count).transpose(2, 3, 0, 1)
    title = (
        f"Layer 1's {count} filters: for this frame and, below, the last. Red excites, blue calms."
    )
    _tiles(second, kernels.reshape(-1, size, size), title, signed=True, across=count)
    for number, (axes, layer) in enumerate(zip(below, maps, strict=True), 1):
        title = f"Layer {number}: bright where a filter fires ({len(layer)} × {len(layer)})"
        _tiles(axes, np.moveaxis(layer, -1, 0), title, across=min(ACROSS, layer.shape[-1] // 2))
