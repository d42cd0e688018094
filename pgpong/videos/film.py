"""What every video of play shares: its file, its pace, where it starts and how it ends."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pgpong.atari.emulator import Pong
from pgpong.drawing.canvas import Canvas, Pixels
from pgpong.drawing.court import ball_in_play
from pgpong.options.numbers import number
from pgpong.system.files import check_output
from pgpong.videos.encoding import write_video

ATARI_RATE = 60
RATES = {".mp4": 60, ".gif": 20}  # A GIF counts time in hundredths of a second: 60 is not on offer.
LAST_LOOK = 2  # Seconds in which to read the final score.

type Seconds = float | str | None


class Film:
    def __init__(self, out: Path, seconds: Seconds) -> None:
        check_output(out, tuple(RATES))
        self.out, self.rate = out, RATES[out.suffix.lower()]
        self.stride = ATARI_RATE // self.rate  # The Atari's frames to one of the video's.
        self.seconds = None if seconds is None else number("seconds", seconds, float, 0.05)

    def of_game(
        self, frames: Iterable[object], game: Pong, draw: Callable[[], Canvas]
    ) -> Iterator[Pixels]:
        """It begins at the serve, since a player shows a video's first frame as its preview."""
        served = itertools.dropwhile(lambda _: not ball_in_play(game), frames)
        for _ in itertools.islice(served, 0, None, self.stride):
            yield draw().pixels()
        yield from itertools.repeat(draw().pixels(), LAST_LOOK * self.rate)

    def write(self, pictures: Iterable[Pixels]) -> None:
        count = None if self.seconds is None else round(self.seconds * self.rate)
        write_video(itertools.islice(pictures, count), self.out, self.rate)
