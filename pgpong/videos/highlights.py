"""`record --highlights`: a game is played unseen, and then again, filming its best rallies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pgpong.drawing.canvas import Pixels
from pgpong.drawing.court import HEIGHT, ball_in_play
from pgpong.drawing.gauges import value_of
from pgpong.drawing.palette import BACKGROUND
from pgpong.drawing.scene import Scene
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.evaluation.variant import Variant
from pgpong.options.checks import checked
from pgpong.options.numbers import Whole
from pgpong.videos.film import ATARI_RATE, Film, Seconds

# In the Atari's frames.
LONGEST = 7 * ATARI_RATE  # Of a longer rally, only the end is shown.
SHORTEST = 2 * ATARI_RATE  # Less than this is no use to a viewer.
PAUSE = ATARI_RATE // 2  # After the point, to see the score change.

FOOTER = 14


@dataclass
class Rally:
    start: int  # The frame of the serve.
    end: int = 0  # The frame of the point.
    reward: int = 0
    values: list[float] = field(default_factory=list)  # The critic's, at each step.

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def swing(self) -> float:
        """The outlook's greatest rise plus its greatest fall. A comeback has much of both."""
        values = np.array(self.values or [0])
        rise = values - np.minimum.accumulate(values)
        fall = np.maximum.accumulate(values) - values
        return float(rise.max() + fall.max())


def find_rallies(match: Match) -> list[Rally]:
    """Play the game. A rally that the cartridge's clock stops has a reward of 0."""
    assert isinstance(match.player, Agent)
    rallies: list[Rally] = []
    rally, step = None, -1
    for frame, reward in enumerate(match):
        if rally is None:
            if not ball_in_play(match.game):
                continue
            rallies.append(rally := Rally(frame))
        if step != match.game.steps and (value := value_of(match.player)) is not None:
            rally.values.append(value)
        step, rally.end, rally.reward = match.game.steps, frame, reward
        if reward:
            rally = None
    return rallies


def choose(rallies: Sequence[Rally], frames: int) -> list[tuple[Rally, range]]:
    """The best rallies that fit in `frames`, in the order of play, each with its frames to show.

    Length and swing count alike, each as a share of the greatest in the game.
    """
    longest = max(rally.length for rally in rallies) or 1
    wildest = max(rally.swing for rally in rallies) or 1
    ranked = sorted(rallies, key=lambda r: r.length / longest + r.swing / wildest, reverse=True)
    chosen: list[tuple[Rally, range]] = []
    for rally in ranked:
        if chosen and frames < SHORTEST:
            break
        length = max(1, min(rally.length, LONGEST, frames - PAUSE))
        chosen.append((rally, range(rally.end - length, rally.end)))
        frames -= length + PAUSE
    return sorted(chosen, key=lambda clip: clip[0].start)


def record_highlights(
    agent: Agent,
    out: Path,
    seconds: Seconds,
    seed: Whole,
    variant: Variant,
    panel: bool = True,
    saliency: bool = False,
) -> None:
    film, game, seed = Film(out, seconds), variant.pong(), checked("seed", seed)
    assert film.seconds is not None
    rallies = find_rallies(Match(game, agent, seed))
    finished = [rally for rally in rallies if rally.reward]
    clips = choose(finished or rallies, round(film.seconds * ATARI_RATE))

    match = Match(game, agent, seed)  # The same seed plays the same game.
    scene, frames = Scene(panel=panel, footer=FOOTER), enumerate(match)

    def picture(caption: str) -> Pixels:
        canvas = scene.draw(game, match.player, saliency)
        canvas.box(0, HEIGHT, canvas.width, FOOTER, BACKGROUND)
        canvas.text(4, HEIGHT + 3, caption, size=7 if panel else 6)
        return canvas.pixels()

    def pictures() -> Iterator[Pixels]:
        for rally, shown in clips:
            caption = f"Point {rallies.index(rally) + 1} of {len(rallies)}: "
            caption += f"a rally of {rally.length / ATARI_RATE:.0f} s"
            for frame, _ in frames:
                scene.follow(game, match.player)
                if frame in shown[:: film.stride]:
                    yield picture(caption)
                if frame > rally.end:  # The cartridge has now drawn the new score.
                    break
            ending = {1: ", won", -1: ", lost", 0: ", unfinished"}[rally.reward]
            yield from [picture(caption + ending)] * (PAUSE // film.stride)

    film.write(pictures())
