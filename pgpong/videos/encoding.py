"""Writing pictures to a GIF or an MP4 one at a time, so that memory stays flat."""

import itertools
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np

from pgpong.drawing.canvas import Pixels
from pgpong.drawing.palette import PALETTE
from pgpong.sparse import Indices
from pgpong.system.files import replacing

# Flat colours that hardly move need none of x264's slow searches, nor its rate control.
H264 = {"preset": "ultrafast", "qp": "22"}
QUEUE = 8  # Frames that may be drawn ahead of the encoder.


def write_video(pictures: Iterable[Pixels], out: Path, rate: int) -> None:
    kind = out.suffix.lower().removeprefix(".")
    options = {"movflags": "+faststart"} if kind == "mp4" else {}
    with (
        replacing(out) as partial,
        av.open(str(partial.absolute()), "w", kind, container_options=options) as file,
        ThreadPoolExecutor(1) as encoder,  # It works on one frame while the next is drawn.
    ):
        if kind == "gif":
            stream, frames = file.add_stream("gif", rate), _gif_frames(pictures)
        else:
            stream, frames = file.add_stream("libx264", rate, H264), _mp4_frames(pictures)
        stream.cctx.thread_count = 1  # With frames so small, more would only wait for each other.

        def encode(number: int, frame: av.VideoFrame) -> None:
            if number == 0:
                stream.cctx.width, stream.cctx.height = frame.width, frame.height
                stream.cctx.pix_fmt = frame.format.name
            frame.pts = number
            file.mux(stream.encode(frame))

        for _ in encoder.map(encode, itertools.count(), frames, buffersize=QUEUE):
            pass  # Taking each result raises any error.
        file.mux(stream.encode(None))


def _gif_frames(pictures: Iterable[Pixels]) -> Iterator[av.VideoFrame]:
    # The unused, clear entries mark pixels that did not change.
    argb = np.zeros((256, 4), np.uint8)
    argb[: len(PALETTE)] = np.insert(PALETTE, 0, 255, axis=1)
    for pixels in pictures:
        yield av.VideoFrame.from_ndarray((pixels, argb), "pal8")


def _mp4_frames(pictures: Iterable[Pixels]) -> Iterator[av.VideoFrame]:
    """An MP4 has a brightness for each pixel, Y, and a hue for each 2 × 2 square, U and V.

    Converting a whole picture takes longer than to encode it, so only what changed is converted.
    """
    swatch = av.VideoFrame.from_ndarray(PALETTE[None], "rgb24")
    y_of, u_of, v_of = swatch.to_ndarray(format="yuv444p")[:, 0]
    before = None
    for pixels in pictures:
        height, width = pixels.shape
        if before is None:
            before = ~pixels  # All has changed.
            planes = np.empty((height * 3 // 2, width), np.uint8)
            y, (u, v) = planes[:height].reshape(-1), planes[height:].reshape(2, -1)
        squares, corners = _changed_squares(pixels, before)
        colours = pixels.take(corners)
        y[corners] = y_of.take(colours)
        for plane, hue_of in ((u, u_of), (v, v_of)):
            plane[squares] = hue_of.take(colours).sum(axis=0, dtype=np.uint16) // 4
        before = pixels
        yield av.VideoFrame.from_numpy_buffer(planes.copy(), "yuv420p")


def _changed_squares(pixels: Pixels, before: Pixels) -> tuple[Indices, Indices]:
    """The numbers of the 2 × 2 squares that differ, and of their pixels, (4, squares)."""
    width = pixels.shape[1]
    changed = pixels.view(np.uint16) != before.view(np.uint16)  # Two pixels at a time.
    squares = np.flatnonzero(changed[::2] | changed[1::2])
    row = squares // (width // 2)
    top_left = 2 * squares + row * width
    return squares, top_left + np.array([[0], [1], [width], [width + 1]])
