"""A convolutional network: `--network conv`.

A filter is a small layer that is laid over every patch of the image in turn, with the same weights.
So a convolution is two things: cut the image into patches, then multiply by a matrix. The backward
pass is the same as any layer's, and then adds each patch's gradient back where it was cut from.

The court is nearly empty, and with no biases an empty patch gives zero. So an image is held as a
list of the pixels that are not empty, and only the patches that touch one of them are cut.
`dense_forward` and `dense_backward` are the textbook form, which gives the same results.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pgpong.frames import PIXELS, SIDE
from pgpong.network import Gradient, Network, Shapes, Weights
from pgpong.settings import Settings
from pgpong.sparse import Floats, Indices, Inputs

LAYERS = {"C1": (8, 4, 16), "C2": (4, 2, 32)}  # name: (a filter's size, its stride, how many)
CHANNELS = 2  # This frame and the last.


def all_patches(images: Floats, size: int, stride: int) -> Floats:
    """From (steps, y, x, channels) to (steps, row, column, size × size × channels)."""
    windows = sliding_window_view(images, (size, size), axis=(1, 2))[:, ::stride, ::stride]
    return np.moveaxis(windows, 3, -1).reshape(*windows.shape[:3], -1)


def dense_forward(weights: Weights, images: Floats) -> tuple[list[Floats], Floats]:
    """From (steps, SIDE, SIDE, CHANNELS) images, every layer's activations and the outputs."""
    layers = [images]
    for name, (size, stride, _) in LAYERS.items():
        layers.append(np.maximum(all_patches(layers[-1], size, stride) @ weights[name], 0))
    layers.append(np.maximum(layers[-1].reshape(len(images), -1) @ weights["W1"], 0))
    return layers, layers[-1] @ weights["W2"]


def dense_backward(weights: Weights, layers: list[Floats], d_outputs: Floats) -> Weights:
    *maps, hidden = layers
    d_hidden = (d_outputs @ weights["W2"].T) * (hidden > 0)
    gradient = {"W2": hidden.T @ d_outputs, "W1": maps[-1].reshape(len(hidden), -1).T @ d_hidden}
    d_map = (d_hidden @ weights["W1"].T).reshape(maps[-1].shape)
    for name, (size, stride, _) in reversed(LAYERS.items()):
        d_sums = d_map * (maps.pop() > 0)  # (steps, row, column, filters)
        # Every patch adds to the one shared filter, and sends a gradient back to where it was cut.
        gradient[name] = np.einsum("srcp,srcf->pf", all_patches(maps[-1], size, stride), d_sums)
        d_patches = (d_sums @ weights[name].T).reshape(*d_sums.shape[:3], size, size, -1)
        d_map = np.zeros_like(maps[-1])
        for row, column in np.ndindex(d_sums.shape[1:3]):
            y, x = row * stride, column * stride
            d_map[:, y : y + size, x : x + size] += d_patches[:, row, column]
    return gradient


class Image(NamedTuple):
    """Square images, one for each step, without their empty pixels."""

    pixels: Indices  # (n,) numbered along the rows, one image after another
    values: Floats  # (n, channels)
    side: int


class Patches(NamedTuple):
    """The patches that hold something, and where each of their pixels came from."""

    matrix: Floats  # (patches, size × size × channels)
    source: Indices  # (n, overlaps) for each pixel, its places among the patches' pixels


def side_after(side: int, size: int, stride: int) -> int:
    return (side - size) // stride + 1


@cache
def coverage(side: int, size: int, stride: int) -> tuple[Indices, Indices]:
    """(pixels, overlaps) twice: which patches cover each pixel, or -1, and its place in each."""
    overlap, patches = size // stride, side_after(side, size, stride)
    y, x, up, left = np.indices((side, side, overlap, overlap)).reshape(4, side * side, -1)
    row, column = y // stride - up, x // stride - left
    inside = (row >= 0) & (row < patches) & (column >= 0) & (column < patches)
    place = (y - row * stride) * size + x - column * stride
    return np.where(inside, row * patches + column, -1), place


def cut(image: Image, size: int, stride: int) -> tuple[Indices, Patches]:
    """Cut the patches that hold something. Each becomes a pixel of the next image: return which."""
    step, pixel = np.divmod(image.pixels, image.side**2)
    patch, place = (table[pixel] for table in coverage(image.side, size, stride))
    inside = patch >= 0
    patch = (step[:, None] * side_after(image.side, size, stride) ** 2 + patch) * inside
    used = np.bincount(patch[inside], minlength=1) > 0
    source = np.where(inside, (used.cumsum() - 1)[patch] * size**2 + place, -1)

    channels = image.values.shape[1]
    cells = np.zeros((used.sum() * size**2 + 1, channels), image.values.dtype)  # A spare, for -1.
    cells[source] = image.values[:, None]
    return used.nonzero()[0], Patches(cells[:-1].reshape(-1, size**2 * channels), source)


def uncut(d_matrix: Floats, patches: Patches, channels: int) -> Floats:
    """The backward pass of `cut`: a pixel's gradient is the sum over the patches that hold it."""
    d_cells = np.vstack([d_matrix.reshape(-1, channels), np.zeros(channels, d_matrix.dtype)])
    d_values: Floats = d_cells[patches.source.T].sum(axis=0)
    return d_values


def as_image(x: Inputs) -> Image:
    values = np.atleast_2d(x.values)
    step, kept = (values != 0).nonzero()
    channel, pixel = np.divmod(x.columns[kept], PIXELS)
    pixels, which = np.unique(step * PIXELS + pixel, return_inverse=True)
    image = Image(pixels, np.zeros((len(pixels), CHANNELS), values.dtype), SIDE)
    image.values[which, channel] = values[step, kept]
    return image


@dataclass
class ConvNetwork(Network):
    """Two convolutions, and on their output the two layers of the plain network."""

    DEFAULTS: ClassVar[dict[str, Any]] = {
        "stack": True, "split": True, "pools": (1,), "offsets": (), "last_move": False,
        "rate_halves": 150_000,  # With filters to learn too, it needs big steps for longer.
    }  # fmt: skip

    @staticmethod
    def shapes(settings: Settings, inputs: int, outputs: int) -> Shapes:
        if (inputs, settings.pools) != (CHANNELS * PIXELS, (1,)):
            raise ValueError(
                "--network conv sees whole frames, so the settings of the inputs cannot change."
            )
        shapes: Shapes = {}
        side, channels = SIDE, CHANNELS
        for name, (size, stride, filters) in LAYERS.items():
            shapes[name] = (size * size * channels, filters)
            side, channels = side_after(side, size, stride), filters
        return shapes | Network.shapes(settings, side * side * channels, outputs)

    def forward(self, x: Inputs) -> tuple[Any, Floats]:
        image, layers = as_image(x), {}
        for name, (size, stride, _) in LAYERS.items():
            pixels, patches = cut(image, size, stride)
            values = np.maximum(patches.matrix @ self.weights[name], 0)  # (patches, filters)
            image = Image(pixels, values, side_after(image.side, size, stride))
            layers[name] = patches, values

        # Flatten: each pixel's channels are inputs of the plain network.
        step, pixel = np.divmod(image.pixels, image.side**2)
        flat = np.zeros(
            (len(np.atleast_2d(x.values)), image.side**2, values.shape[1]), values.dtype
        )
        flat[step, pixel] = values
        used, filters = np.bincount(pixel).nonzero()[0], values.shape[1]
        columns = (used[:, None] * filters + np.arange(filters)).ravel()
        features = Inputs(columns, flat[:, used].reshape(*x.values.shape[:-1], len(columns)))
        hidden, outputs = super().forward(features)
        return (layers, (step, used.searchsorted(pixel)), features, hidden), outputs

    def backward(self, x: Inputs, activations: Any, d_outputs: Floats) -> Gradient:
        layers, places, features, hidden = activations
        gradient = super().backward(features, hidden, d_outputs)

        d_hidden = (d_outputs @ self.weights["W2"].T) * (hidden > 0)
        d_features = d_hidden @ self.weights["W1"][features.columns].T
        *_, (_, _, filters) = LAYERS.values()
        d_values = d_features.reshape(len(d_features), -1, filters)[places]
        for name in reversed(LAYERS):
            (patches, values), w = layers[name], self.weights[name]
            d_sums = d_values * (values > 0)
            gradient[name] = patches.matrix.T @ d_sums
            if name != next(iter(LAYERS)):  # The frames themselves need no gradient.
                d_values = uncut(d_sums @ w.T, patches, len(w) // LAYERS[name][0] ** 2)
        return gradient
