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
type Point = tuple[float, float]  # (x, y)

# Pillow's own font lacks the accents that a run's name may have.
FONT = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
ALIGNMENTS = {"left": 0, "centre": 0.5, "right": 1}


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(FONT), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _shades(ground: Colour, ink: Colour) -> list[int]:
    """The colour for each of the 256 degrees to which a letter may cover a pixel."""
    ramp = [index(blend(ground, ink, share)) for share in np.linspace(0, 1, SHADES)]
    return [ramp[cover * SHADES // 256] for cover in range(256)]


@lru_cache(maxsize=1024)  # Setting type costs more than all the rest of a frame.
def _lettering(text: str, size: int, ground: Colour, ink: Colour) -> tuple[Image.Image, ...]:
    """The letters, and the mask that cuts them out."""
    cover = Image.new("L", (int(_font(size).getlength(text)) + 2, size * 3 // 2))
    ImageDraw.Draw(cover).text((0, 0), printable(text), 255, _font(size))
    return cover.point(_shades(ground, ink)), Image.fromarray(np.asarray(cover) > 0)


class Canvas:
    def __init__(self, width: int, height: int, scale: int) -> None:
        self.width, self.height, self.scale = width, height, scale
        self._image = Image.new("L", (width * scale, height * scale), index(BACKGROUND))
        self._pen = ImageDraw.Draw(self._image)

    def pixels(self) -> Pixels:
        """A copy of what has been drawn."""
        return np.asarray(self._image)

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        left, top = round(x * self.scale), round(y * self.scale)
        right, bottom = round((x + width) * self.scale), round((y + height) * self.scale)
        self._image.paste(index(colour), (left, top, right, bottom))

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
        left = round(x * self.scale - ALIGNMENTS[align] * mask.width)
        self._image.paste(letters, (left, round(y * self.scale)), mask)

    def picture(self, x: int, y: int, pixels: Pixels) -> None:
        height, width = pixels.shape
        size = width * self.scale, height * self.scale
        enlarged = Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST)
        self._image.paste(enlarged, (x * self.scale, y * self.scale))

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]
