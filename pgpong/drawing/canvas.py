"""Drawing in units that scale: one unit is one pixel of the Atari's screen."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from pgpong.system.output import printable

type Colour = tuple[int, int, int]

BACKGROUND: Colour = (20, 22, 28)
TRACK: Colour = (52, 56, 66)
TEXT: Colour = (236, 236, 236)
FAINT: Colour = (160, 164, 172)
BLUE: Colour = (80, 190, 255)
PINK: Colour = (255, 105, 180)
GREEN: Colour = (92, 186, 92)
ORANGE: Colour = (213, 130, 74)
COURT: Colour = (144, 72, 17)


@lru_cache(maxsize=16)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=2048)  # Setting type costs more than all the rest of a frame.
def _lettering(text: str, size: int) -> Image.Image:
    mask = Image.new("L", (int(_font(size).getlength(text)) + 2, size * 3 // 2))
    ImageDraw.Draw(mask).text((0, 0), text, 255, _font(size))
    return mask


class Canvas:
    def __init__(self, width: int, height: int, scale: int) -> None:
        self.scale = scale
        self.image = Image.new("RGB", (width * scale, height * scale), BACKGROUND)

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        left, top, right, bottom = (round(n * self.scale) for n in (x, y, x + width, y + height))
        self.image.paste(colour, (left, top, right, bottom))

    def line(self, start: tuple[float, float], end: tuple[float, float], colour: Colour) -> None:
        ends = [(x * self.scale, y * self.scale) for x, y in (start, end)]
        ImageDraw.Draw(self.image).line(ends, colour, max(1, self.scale // 2))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: Colour = TEXT,
        size: float = 7,
        align: float = 0,
    ) -> None:
        """`align` is 0 to start at x, 0.5 to centre on it and 1 to end there."""
        mask = _lettering(printable(text), round(size * self.scale))
        self.image.paste(
            colour, (round(x * self.scale - align * mask.width), round(y * self.scale)), mask
        )

    def picture(self, x: int, y: int, image: Image.Image, zoom: float = 1) -> None:
        size = (round(image.width * zoom * self.scale), round(image.height * zoom * self.scale))
        self.image.paste(
            image.resize(size, Image.Resampling.NEAREST), (x * self.scale, y * self.scale)
        )
