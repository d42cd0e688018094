"""Videos: a game, one run at several ages, or two agents against each other."""

import base64
import itertools
import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from pgpong.atari.emulator import Pong
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.drawing.canvas import BACKGROUND, GREEN, ORANGE, Canvas
from pgpong.drawing.scene import HEIGHT, WIDTH, Scene, screen
from pgpong.evaluation import scoring
from pgpong.evaluation.agent import Agent, Player
from pgpong.evaluation.matches import Match, env_of
from pgpong.options.checks import checked
from pgpong.options.numbers import Where, Whole, number, path, switch
from pgpong.system.errors import PgpongError, explaining_system_errors
from pgpong.system.files import check_output, write
from pgpong.videos.encoding import write_video

ATARI_RATE = 60
RATES = {".mp4": 60, ".gif": 20}  # A GIF counts time in hundredths of a second: 60 is not on offer.
MOST_AGES = 6

type Seconds = float | str | None


def _schedule(out: Path, seconds: Seconds) -> tuple[int, int | None, int]:
    """The video's frame rate, the Atari frames to play, and how many go to one of the video's."""
    check_output(out, tuple(RATES))
    rate = RATES[out.suffix.lower()]
    frames = (
        None if seconds is None else round(number("seconds", seconds, float, 0.05) * ATARI_RATE)
    )
    return rate, frames, ATARI_RATE // rate


def record(
    player: Player,
    out: Path,
    seconds: Seconds = None,
    seed: Whole = 0,
    env: str | None = None,
    panel: bool = True,
    saliency: bool = False,
) -> None:
    rate, frames, stride = _schedule(out, seconds)
    if switch("saliency", saliency) and not isinstance(player, Agent):
        raise PgpongError("Saliency needs one of pgpong's own networks.")
    match = Match(Pong(env_of(player, env)), player, checked("seed", seed))
    scene = Scene(panel=panel and isinstance(player, Agent))
    moments = itertools.islice(match, 0, frames, stride)
    write_video((scene.draw(match.game, match.player, saliency) for _ in moments), out, rate)


def record_ages(
    agents: Sequence[Agent],
    out: Path,
    seconds: Seconds,
    seed: Whole,
    env: str | None,
    saliency: bool,
) -> None:
    rate, frames, stride = _schedule(out, seconds)
    agents = sorted({agent.steps: agent for agent in agents}.values(), key=lambda a: a.steps)
    spread = sorted({round(i * (len(agents) - 1) / (MOST_AGES - 1)) for i in range(MOST_AGES)})
    matches = [
        Match(Pong(env_of(agents[i], env)), agents[i], checked("seed", seed)) for i in spread
    ]
    moments = itertools.islice(itertools.zip_longest(*matches), 0, frames, stride)

    def pictures() -> Iterator[Image.Image]:
        columns = 2 if len(matches) == 4 else min(len(matches), 3)
        width, height = WIDTH + 4, HEIGHT + 14
        canvas = Canvas(columns * width, math.ceil(len(matches) / columns) * height, 2)
        corners = [(i % columns * width + 2, i // columns * height) for i in range(len(matches))]
        for (x, y), i in zip(corners, spread, strict=True):
            canvas.text(x + WIDTH / 2, y + 1, f"{agents[i].steps:,} steps", size=9, align=0.5)
        for _ in moments:
            for (x, y), match in zip(corners, matches, strict=True):
                canvas.picture(x, y + 14, screen(match.game, match.player, saliency))
            yield canvas.image

    write_video(pictures(), out, rate)


def record_duels(
    agent: Agent, other: Agent, seeds: range, env: str, out: Path, seconds: Seconds = None
) -> scoring.Score:
    """The score holds the games that were finished. If `seconds` is short, that is none."""
    rate, frames, stride = _schedule(out, seconds)
    game, scene = TwoPlayerPong(env), Scene(panel=False, footer=30)
    score, canvas = scoring.Score(agent, env, seeds[0], [], other), scene.canvas

    def pictures() -> Iterator[Image.Image]:
        for seed in seeds:
            duel = scoring.duel(game, agent, other, seed)
            canvas.box(0, HEIGHT, WIDTH, 30, BACKGROUND)
            canvas.text(3, HEIGHT + 2, repr(duel.left)[-52:], ORANGE, 6)
            canvas.text(WIDTH - 3, HEIGHT + 11, repr(duel.player)[-52:], GREEN, 6, align=1)
            for _ in itertools.islice(duel, 0, None, stride):
                yield scene.draw(game, duel.player)
            score.results.append(scoring.duel_result(game, seed))
            left = game.result._replace(won=game.lost, lost=game.won)
            canvas.text(WIDTH / 2, HEIGHT + 20, str(left), align=0.5)
            yield from [canvas.image] * 2 * rate

    write_video(itertools.islice(pictures(), frames and frames // stride), out, rate)
    return score


@dataclass
class Clip:
    """An MP4 in memory. A notebook shows it as a video."""

    mp4: bytes = field(repr=False)

    @classmethod
    def of(
        cls,
        player: Player,
        seconds: Seconds,
        seed: Whole = 0,
        saliency: bool = False,
        env: str | None = None,
    ) -> Clip:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "game.mp4")
            record(player, out, seconds, seed, env, saliency=saliency)
            return cls(out.read_bytes())

    def save(self, out: Where) -> Path:
        with explaining_system_errors():
            check_output(file := path("out", out), (".mp4",))
            write(file, self.mp4)
        return file

    def _repr_html_(self) -> str:
        source = "data:video/mp4;base64," + base64.b64encode(self.mp4).decode()
        manner = 'controls autoplay muted loop playsinline style="max-width:100%"'
        return f'<video {manner} src="{source}"></video>'
