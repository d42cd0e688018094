"""Writing frames to a GIF or an MP4 one at a time, so that memory stays flat."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image

from pgpong.drawing.canvas import BACKGROUND, BLUE, COURT, FAINT, GREEN, ORANGE, PINK, TEXT, TRACK
from pgpong.system.files import replacing

# One palette for the whole GIF, of blends between our colours, lets it store only what changes.
_BLENDS = [
    (BACKGROUND, colour) for colour in (TEXT, FAINT, TRACK, BLUE, PINK, GREEN, ORANGE, (0, 0, 0))
]
_BLENDS += [(under, over) for under in (COURT, TEXT, GREEN, ORANGE) for over in (BLUE, PINK)]
PALETTE = np.concatenate([np.linspace(a, b, 12) for a, b in _BLENDS]).round().astype(np.uint8)


def write_video(frames: Iterable[Image.Image], out: Path, rate: int) -> None:
    kind = out.suffix.lower().removeprefix(".")
    options = {"movflags": "+faststart"} if kind == "mp4" else {}
    with (
        replacing(out) as partial,
        av.open(str(partial.absolute()), "w", kind, container_options=options) as file,
        ThreadPoolExecutor(1) as encoder,  # It works on one frame while the next is drawn.
    ):
        stream: Any
        if kind == "gif":
            stream = file.add_stream("gif", rate)
            stream.codec_context.pix_fmt = "pal8"
        else:
            stream = file.add_stream("libx264", rate, {"preset": "superfast", "crf": "20"})
            stream.codec_context.pix_fmt = "yuv420p"
        encoded = None
        for number, image in enumerate(frames):
            if number == 0:
                stream.codec_context.width, stream.codec_context.height = image.size
            frame = (
                _paletted(image) if kind == "gif" else av.VideoFrame.from_ndarray(np.asarray(image))
            )
            frame.pts = number
            file.mux(encoded.result() if encoded else [])
            encoded = encoder.submit(stream.encode, frame)
        file.mux(encoded.result() if encoded else [])
        file.mux(stream.encode(None))


def _paletted(image: Image.Image) -> av.VideoFrame:
    indices = np.asarray(image.quantize(palette=_SAMPLE, dither=Image.Dither.NONE))
    return av.VideoFrame.from_ndarray((indices, _ARGB), "pal8")


_SAMPLE = Image.new("P", (1, 1))
_SAMPLE.putpalette(PALETTE.tobytes())
_ARGB = np.zeros((256, 4), np.uint8)  # The unused, clear entries mark pixels that did not change.
_ARGB[: len(PALETTE)] = np.insert(PALETTE, 0, 255, axis=1)
