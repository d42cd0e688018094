"""A convolutional network: `--network conv`.

A filter is a small layer that is laid over every patch of the image in turn, with the same weights.
So a convolution is two things: cut the image into patches, then multiply by a matrix. The backward
pass is the same as any layer's, and then adds each patch's gradient back where it was cut from.

`convolve` and `convolve_backward` are the textbook form. `ConvNetwork` takes the same steps, but
leaves out the empty patches; a test holds the two to the same results.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pgpong.frames import PIXELS, SIDE
from pgpong.network import Gradient, Network, Shapes, Weights
from pgpong.settings import Settings
from pgpong.sparse import Floats, Inputs
from pgpong.sparse_images import (
    Image,
    as_image,
    cut,
    cut_backward,
    flatten,
    flatten_backward,
    side_after,
)


class Layer(NamedTuple):
    size: int  # A filter's side, in pixels.
    stride: int  # How far it moves from one patch to the next.
    filters: int


LAYERS = {
    "C1": Layer(size=8, stride=4, filters=16),
    "C2": Layer(size=4, stride=2, filters=32),
}
CHANNELS = 2  # This frame and the last.


def all_patches(images: Floats, size: int, stride: int) -> Floats:
    """From (steps, y, x, channels) to (steps, rows, columns, size × size × channels)."""
    windows = sliding_window_view(images, (size, size), axis=(1, 2))  # One at every pixel.
    patches = windows[:, ::stride, ::stride]  # (steps, rows, columns, channels, size, size)
    patches = np.moveaxis(patches, 3, -1)  # (steps, rows, columns, size, size, channels)
    return patches.reshape(*patches.shape[:3], -1)


def convolve(weights: Weights, images: Floats) -> list[Floats]:
    """Return the images, and the feature maps that each layer makes of them."""
    maps = [images]
    for name, layer in LAYERS.items():
        patches = all_patches(maps[-1], layer.size, layer.stride)
        sums = patches @ weights[name]  # (steps, rows, columns, filters)
        maps.append(np.maximum(sums, 0))
    return maps


def convolve_backward(weights: Weights, maps: list[Floats], d_map: Floats) -> Weights:
    """Turn a gradient at the last feature map into the gradient at the filters."""
    gradient = {}
    for depth, name in reversed(list(enumerate(LAYERS))):
        size, stride, _ = LAYERS[name]
        below, above = maps[depth], maps[depth + 1]
        d_sums = d_map * (above > 0)  # (steps, rows, columns, filters)

        # Every patch adds to the gradient of the filters that they all share.
        patches = all_patches(below, size, stride)
        gradient[name] = np.tensordot(patches, d_sums, axes=([0, 1, 2], [0, 1, 2]))

        # And every patch sends a gradient back to the pixels that it was cut from.
        d_map = np.zeros_like(below)
        for row, column in np.ndindex(above.shape[1:3]):
            d_patch = d_sums[:, row, column] @ weights[name].T
            y, x = row * stride, column * stride
            d_map[:, y : y + size, x : x + size] += d_patch.reshape(len(below), size, size, -1)
    return gradient


@dataclass
class ConvNetwork(Network):
    """Two convolutions, and on their output the layers of the plain network."""

    DEFAULTS: ClassVar[dict[str, Any]] = {
        "stack": True,
        "split": True,
        "pools": (1,),
        "offsets": (),
        "last_move": False,
        "rate_halves": 150_000,  # With filters to learn too, it needs big steps for longer.
    }

    @staticmethod
    def shapes(settings: Settings, inputs: int, outputs: int) -> Shapes:
        if (inputs, settings.pools) != (CHANNELS * PIXELS, (1,)):
            raise ValueError(
                "--network conv sees whole frames, so the settings of the inputs cannot change."
            )
        shapes: Shapes = {}
        side, channels = SIDE, CHANNELS
        for name, layer in LAYERS.items():
            shapes[name] = (layer.size**2 * channels, layer.filters)
            side = side_after(side, layer.size, layer.stride)
            channels = layer.filters
        return shapes | Network.shapes(settings, side**2 * channels, outputs)

    def forward(self, x: Inputs) -> tuple[Any, Floats]:
        image = as_image(x, CHANNELS)
        layers = []
        for name, layer in LAYERS.items():
            pixels, patches = cut(image, layer.size, layer.stride)
            values = np.maximum(patches.matrix @ self.weights[name], 0)  # (patches, filters)
            image = Image(pixels, values, side_after(image.side, layer.size, layer.stride))
            layers.append((name, patches, values))

        features = flatten(image, steps=x.values.shape[:-1])
        hidden, outputs = super().forward(features)
        return (layers, image, features, hidden), outputs

    def backward(self, x: Inputs, activations: Any, d_outputs: Floats) -> Gradient:
        layers, image, features, hidden = activations
        gradient, d_hidden = self.chain_rule(features, hidden, d_outputs)
        d_features = d_hidden @ self.weights["W1"][features.columns].T
        d_values = flatten_backward(d_features, image)

        for depth, (name, patches, values) in reversed(list(enumerate(layers))):
            d_sums = d_values * (values > 0)
            gradient[name] = patches.matrix.T @ d_sums
            if depth > 0:  # The frames themselves need no gradient.
                d_values = cut_backward(d_sums @ self.weights[name].T, patches)
        return gradient
