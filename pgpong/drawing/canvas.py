"""Drawing in units that scale: one unit is one pixel of the Atari's screen."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from pgpong.drawing.palette import BACKGROUND, SHADES, WHITE, Colour, blend, index
from pgpong.system.output import printable

type Pixels = NDArray[np.uint8]  # (height, width) places in the palette
type Mask = NDArray[np.bool_]
type Point = tuple[float, float]  # (x, y)

# Pillow's own font lacks the accents that a run's name may have.
FONT = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
ALIGNMENTS = {"left": 0, "centre": 0.5, "right": 1}


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(FONT), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _shades(ground: Colour, ink: Colour) -> Pixels:
    shares = np.linspace(0, 1, SHADES)
    return np.array([index(blend(ground, ink, share)) for share in shares], np.uint8)


@lru_cache(maxsize=1024)  # Setting type costs more than all the rest of a frame.
def _lettering(text: str, size: int, ground: Colour, ink: Colour) -> tuple[Pixels, Mask]:
    """The letters, and the mask that cuts them out."""
    text, font = printable(text), _font(size)
    image = Image.new("L", (int(font.getlength(text)) + 2, size * 5 // 4))
    ImageDraw.Draw(image).text((0, 0), text, 255, font)
    shade = np.asarray(image, int) * SHADES // 256
    return _shades(ground, ink)[shade], shade > 0


class Canvas:
    """NumPy fills boxes and pastes, since a call to Pillow costs more. Pillow draws the lines."""

    def __init__(self, width: int, height: int, scale: int) -> None:
        self.width, self.height, self.scale = width, height, scale
        self._pixels = np.full((height * scale, width * scale), index(BACKGROUND), np.uint8)
        image = Image.fromarray(self._pixels)
        image.readonly = 0  # Or the pen would draw on a copy.
        self._pen = ImageDraw.Draw(image)

    def pixels(self) -> Pixels:
        return self._pixels.copy()

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        left, top = round(x * self.scale), round(y * self.scale)
        right, bottom = round((x + width) * self.scale), round((y + height) * self.scale)
        self._pixels[top:bottom, left:right] = index(colour)

    def line(self, points: Sequence[Point], colour: Colour, width: float = 0.5) -> None:
        self._pen.line(self._scaled(points), index(colour), max(1, round(width * self.scale)))

    def polygon(self, corners: Sequence[Point], colour: Colour) -> None:
        self._pen.polygon(self._scaled(corners), index(colour))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: Colour = WHITE,
        size: float = 6,
        align: Literal["left", "centre", "right"] = "left",
        ground: Colour = BACKGROUND,
    ) -> None:
        letters, mask = _lettering(text, round(size * self.scale), ground, colour)
        height, width = mask.shape
        left, top = round(x * self.scale - ALIGNMENTS[align] * width), round(y * self.scale)
        under = self._pixels[max(top, 0) : top + height, max(left, 0) : left + width]
        # What hangs over an edge of the canvas is cut off.
        rows = slice(max(-top, 0), max(-top, 0) + under.shape[0])
        columns = slice(max(-left, 0), max(-left, 0) + under.shape[1])
        np.copyto(under, letters[rows, columns], where=mask[rows, columns])

    def picture(self, x: int, y: int, pixels: Pixels) -> None:
        (height, width), scale = pixels.shape, self.scale
        under = self._pixels[y * scale : (y + height) * scale, x * scale : (x + width) * scale]
        wide = np.empty((height, width * scale), np.uint8)
        for column in range(scale):
            wide[:, column::scale] = pixels
        for row in range(scale):
            under[row::scale] = wide

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]
