"""`record`: a game, or one run at several ages, as a video."""

import base64
import itertools
import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from pgpong.pictures.canvas import Canvas
from pgpong.pictures.encoding import write_video
from pgpong.pictures.outputs import check_output
from pgpong.pictures.scene import HEIGHT, WIDTH, Scene, screen
from pgpong.plumbing.agents import Agent, Where
from pgpong.plumbing.emulator import Pong
from pgpong.plumbing.folder import RunFolder
from pgpong.plumbing.matches import match
from pgpong.plumbing.options import checked, number

ATARI_RATE = 60
RATES = {".mp4": 60, ".gif": 20}  # A GIF counts time in hundredths of a second: 60 is not on offer.
MOST_AGES = 6


def _schedule(out: Path, seconds: float | None) -> tuple[int, int | None, int]:
    """The video's frame rate, the Atari frames to play, and how many go to one of the video's."""
    check_output(out, tuple(RATES))
    rate = RATES[out.suffix.lower()]
    frames = (
        None if seconds is None else round(number("seconds", seconds, float, 0.05) * ATARI_RATE)
    )
    return rate, frames, ATARI_RATE // rate


def record(
    agent: Agent,
    out: Path,
    seconds: float | None = None,
    seed: int = 0,
    env: str = "ALE/Pong-v5",
    panel: bool = True,
    saliency: bool = False,
) -> None:
    rate, frames, stride = _schedule(out, seconds)
    game, scene = Pong(checked("env", env)), Scene(panel=panel)
    moments = itertools.islice(match(game, agent, checked("seed", seed)), 0, frames, stride)
    write_video((scene.draw(game, agent, saliency) for _ in moments), out, rate)


def record_ages(
    run: Where | None,
    out: Path,
    sample: bool | None = None,
    seconds: float = 30,
    seed: int = 0,
    env: str = "ALE/Pong-v5",
    panel: bool = False,  # There is no room for one.
    saliency: bool = False,
) -> None:
    rate, frames, stride = _schedule(out, seconds)
    folder = RunFolder.find(run)
    print(f"Run: {folder.path}", flush=True)
    paths = [*sorted(folder.snapshots.glob("*.pkl")), folder.latest]
    spread = sorted({round(i * (len(paths) - 1) / (MOST_AGES - 1)) for i in range(MOST_AGES)})
    by_age = {agent.steps: agent for agent in (Agent.load(paths[i], sample=sample) for i in spread)}
    players = [(Pong(checked("env", env)), agent) for agent in by_age.values()]
    matches = [match(game, agent, checked("seed", seed)) for game, agent in players]
    moments = itertools.islice(itertools.zip_longest(*matches), 0, frames, stride)

    def pictures() -> Iterator[Image.Image]:
        columns = 2 if len(players) == 4 else min(len(players), 3)
        width, height = WIDTH + 4, HEIGHT + 14
        canvas = Canvas(columns * width, math.ceil(len(players) / columns) * height, 2)
        corners = [(i % columns * width + 2, i // columns * height) for i in range(len(players))]
        for (x, y), (_, agent) in zip(corners, players, strict=True):
            canvas.text(x + WIDTH / 2, y + 1, f"{agent.steps:,} steps", size=9, align=0.5)
        for _ in moments:
            for (x, y), (game, agent) in zip(corners, players, strict=True):
                canvas.picture(x, y + 14, screen(game, agent, saliency))
            yield canvas.image

    write_video(pictures(), out, rate)


@dataclass
class Clip:
    """An MP4 in memory. A notebook shows it as a video."""

    mp4: bytes = field(repr=False)

    @classmethod
    def of(
        cls, agent: Agent, seconds: float | None, seed: int = 0, saliency: bool = False
    ) -> "Clip":
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "game.mp4")
            record(agent, out, seconds, seed, saliency=saliency)
            return cls(out.read_bytes())

    def _repr_html_(self) -> str:
        source = "data:video/mp4;base64," + base64.b64encode(self.mp4).decode()
        manner = 'controls autoplay muted loop playsinline style="max-width:100%"'
        return f'<video {manner} src="{source}"></video>'
