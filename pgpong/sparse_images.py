"""Sparse images: the speed trick behind `ConvNetwork`.

The court is nearly empty, and with no biases an empty patch gives zero. So an image is held as a
list of the pixels that are not empty, and only the patches that touch one of them are cut.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from pgpong.frames import PIXELS, SIDE
from pgpong.sparse import Floats, Indices, Inputs, compact

NOWHERE = -1  # As an index it means the last row, so arrays are given a spare one for it.


class Image(NamedTuple):
    """Square images, one for each step, without their empty pixels."""

    pixels: Indices  # (pixels,) numbered along the rows, one image after another
    values: Floats  # (pixels, channels)
    side: int

    def steps_and_pixels(self) -> tuple[Indices, Indices]:
        """For each pixel, which image it is in, and its number within that image."""
        return np.divmod(self.pixels, self.side**2)


class Patches(NamedTuple):
    """The patches that hold something. A cell is one pixel of one patch."""

    matrix: Floats  # (patches, size × size × channels)
    cells: Indices  # (pixels, overlaps) the cells that each pixel was copied to, or NOWHERE
    channels: int


def as_image(x: Inputs, channels: int) -> Image:
    """The network's inputs are whole frames, numbered one channel after another."""
    inputs = np.atleast_2d(x.values)  # (steps, columns)
    step, column = (inputs != 0).nonzero()
    channel, pixel = np.divmod(x.columns[column], PIXELS)
    pixels, row = np.unique(step * PIXELS + pixel, return_inverse=True)
    values = np.zeros((len(pixels), channels), inputs.dtype)
    values[row, channel] = inputs[step, column]
    return Image(pixels, values, SIDE)


def side_after(side: int, size: int, stride: int) -> int:
    """How many patches fit along one side of an image."""
    return (side - size) // stride + 1


@cache
def coverage(side: int, size: int, stride: int) -> tuple[Indices, Indices]:
    """Two (pixels, overlaps) tables: the patches that cover each pixel, and its place in each."""
    across = side_after(side, size, stride)
    overlap = math.ceil(size / stride)  # The most patches that cover one pixel, each way.
    patch = np.full((side, side, overlap, overlap), NOWHERE)
    place = np.zeros_like(patch)
    for row, column, dy, dx in np.ndindex(across, across, size, size):
        y = row * stride + dy
        x = column * stride + dx
        entry = y, x, dy // stride, dx // stride
        patch[entry] = row * across + column
        place[entry] = dy * size + dx
    return patch.reshape(side**2, -1), place.reshape(side**2, -1)


def cut(image: Image, size: int, stride: int) -> tuple[Indices, Patches]:
    """Cut the patches that hold something. Each becomes a pixel of the next image: return which."""
    step, pixel = image.steps_and_pixels()
    patch_of, place_of = coverage(image.side, size, stride)
    patch = patch_of[pixel]  # (pixels, overlaps)
    place = place_of[pixel]
    covers = patch != NOWHERE  # A pixel near the edge is in fewer patches.

    # Number the patches through all the images, and give a row to each one that is touched.
    patches_per_image = side_after(image.side, size, stride) ** 2
    patch += step[:, None] * patches_per_image
    touched, row = compact(patch[covers])

    # Copy each pixel into its cell in each of its patches.
    cells = np.full(patch.shape, NOWHERE)
    cells[covers] = row * size**2 + place[covers]
    channels = image.values.shape[1]
    values = np.zeros((len(touched) * size**2 + 1, channels), image.values.dtype)
    values[cells] = image.values[:, None]
    matrix = values[:-1].reshape(len(touched), size**2 * channels)
    return touched, Patches(matrix, cells, channels)


def cut_backward(d_matrix: Floats, patches: Patches) -> Floats:
    """A pixel's gradient is the sum over the cells that it was copied to."""
    d_cells = d_matrix.reshape(-1, patches.channels)
    spare = np.zeros(patches.channels, d_matrix.dtype)
    d_copies = np.vstack([d_cells, spare])[patches.cells.T]  # (overlaps, pixels, channels)
    d_values: Floats = d_copies.sum(axis=0)
    return d_values


def flatten(image: Image, steps: tuple[int, ...]) -> Inputs:
    """Make each channel of each pixel an input. `steps` is (n,), or () for a step on its own."""
    step, pixel = image.steps_and_pixels()
    used, place = compact(pixel)
    channels = image.values.shape[1]
    values = np.zeros((math.prod(steps), len(used), channels), image.values.dtype)
    values[step, place] = image.values
    columns = used[:, None] * channels + np.arange(channels)
    return Inputs(columns.ravel(), values.reshape(*steps, columns.size))


def flatten_backward(d_inputs: Floats, image: Image) -> Floats:
    """Hand each input's gradient back to the pixel that it came from."""
    step, pixel = image.steps_and_pixels()
    used, place = compact(pixel)
    channels = image.values.shape[1]
    d_values: Floats = d_inputs.reshape(len(d_inputs), len(used), channels)[step, place]
    return d_values
