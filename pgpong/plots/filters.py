"""A convolutional network's filters, and what each layer makes of a real frame."""

import numpy as np
from matplotlib.axes import Axes

from pgpong.convolution import CHANNELS, LAYERS, dense_forward
from pgpong.evaluation.agent import Agent
from pgpong.frames import SIDE
from pgpong.plots.figures import Figure
from pgpong.sparse import Floats, InputTable

ACROSS = 16


def _tiles(
    axes: Axes, images: Floats, title: str, signed: bool = False, across: int = ACROSS
) -> None:
    """Draw (count, side, side) images in rows, with a gap between them."""
    limit = float(np.abs(images).max()) or 1
    gaps = ((0, -len(images) % across), (0, 1), (0, 1))
    padded = np.pad(images.astype(float), gaps, constant_values=np.nan)
    sheet = np.vstack(
        [np.hstack(list(row)) for row in padded.reshape(-1, across, *padded.shape[1:])]
    )
    colours = "RdBu_r" if signed else "magma"
    axes.imshow(sheet, colours, vmin=-limit * signed, vmax=limit, interpolation="nearest")
    axes.set_title(title, size=10, loc="left")
    axes.axis("off")


def figure(agent: Agent, seen: InputTable) -> Figure:
    weights, x = agent.network.weights, seen.matrix()
    # The moment with most going on just short of the agent's side: the ball on its way.
    column = x.columns % SIDE / SIDE
    step = int((x.values @ ((column > 0.65) & (column < 0.8))).argmax())
    image = np.zeros(CHANNELS * SIDE * SIDE, np.float32)
    image[x.columns] = x.values[step]
    layers, _ = dense_forward(weights, np.moveaxis(image.reshape(1, CHANNELS, SIDE, SIDE), 1, -1))
    frames, *maps, hidden = (layer[0] for layer in layers)

    drawing = Figure((10, 8.6), layout="constrained")
    heights = [2, 1.5, *(1.6 for _ in maps), 0.5]
    top, second, *middle, bottom = drawing.subplots(len(heights), 1, height_ratios=heights)
    _tiles(top, np.moveaxis(frames, -1, 0), "A frame, and the one before", across=CHANNELS)
    name, (size, _, count) = next(iter(LAYERS.items()))
    kernels = weights[name].reshape(size, size, CHANNELS, count).transpose(2, 3, 0, 1)
    title = f"Layer 1's {count} filters: on this frame, and below on the last. Red is positive."
    _tiles(second, kernels.reshape(-1, size, size), title, signed=True, across=count)
    for number, (axes, layer) in enumerate(zip(middle, maps, strict=True), 1):
        title = f"Layer {number}: where each filter fires, on its {len(layer)} × {len(layer)} map"
        _tiles(axes, np.moveaxis(layer, -1, 0), title, across=min(ACROSS, layer.shape[-1] // 2))
    preferences = zip(
        agent.settings.moves,
        agent.learner.preferences(agent.network.forward(x)[1][step]),
        strict=True,
    )
    verdict = ", ".join(f"{move} {number:+.2f}" for move, number in preferences)
    bottom.imshow(hidden[None], "magma", aspect="auto")
    bottom.set_title(
        f"The {len(hidden)} hidden units. Then each move's {agent.learner.PREFERENCE}: {verdict}",
        size=10,
        loc="left",
    )
    bottom.axis("off")
    return drawing
