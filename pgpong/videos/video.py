"""Videos of whole games: a player against the computer, or two agents against each other."""

import base64
import html
import tempfile
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from pgpong.drawing.canvas import Pixels
from pgpong.drawing.duel import DuelScene
from pgpong.drawing.scene import Scene
from pgpong.evaluation.agent import Agent, Player
from pgpong.evaluation.matches import Duel, Match, name_of
from pgpong.evaluation.scoring import Score
from pgpong.evaluation.variant import Variant
from pgpong.options.checks import checked
from pgpong.options.numbers import Where, Whole, path, switch
from pgpong.system.errors import PgpongError, explaining_system_errors
from pgpong.system.files import check_output, write
from pgpong.videos.film import Film, Seconds


def record(
    player: Player,
    out: Path,
    seconds: Seconds,
    seed: Whole,
    variant: Variant,
    panel: bool = True,
    saliency: bool = False,
) -> None:
    film = Film(out, seconds)
    if switch("saliency", saliency) and not isinstance(player, Agent):
        raise PgpongError("Saliency needs one of pgpong's own networks.")
    match = Match(variant.pong(), player, checked("seed", seed))
    scene = Scene(panel=panel and isinstance(player, Agent))
    film.write(
        film.of_game(match, match.game, lambda: scene.draw(match.game, match.player, saliency))
    )


def record_duels(
    agent: Agent,
    other: Agent,
    seeds: range,
    variant: Variant,
    out: Path,
    seconds: Seconds = None,
) -> Score:
    """A game that `seconds` cuts short counts only for its points."""
    film, game = Film(out, seconds), variant.two_player_pong()
    score = Score(agent, variant, seeds[0], [], other)

    def pictures() -> Generator[Pixels]:
        for number, seed in enumerate(seeds, 1):
            duel = Duel(game, agent, other, seed)
            scene = DuelScene(duel, f"Game {number} of {len(seeds)}")
            try:
                yield from film.of_game(duel, game, scene.draw)
            finally:
                score.played.append(duel.played())

    with closing(pictures()) as all_games:
        film.write(all_games)
    return score


@dataclass
class Clip:
    """An MP4 in memory. A notebook shows it as a video."""

    mp4: bytes = field(repr=False)
    caption: str

    @classmethod
    def of(
        cls,
        player: Player,
        seconds: Seconds,
        seed: Whole,
        saliency: bool,
        variant: Variant,
    ) -> Clip:
        name = player if isinstance(player, Agent) else name_of(player)
        return cls.made_by(
            lambda out: record(player, out, seconds, seed, variant, saliency=saliency),
            f"{name}, playing {variant}",
        )

    @classmethod
    def made_by(cls, recorder: Callable[[Path], None], caption: str) -> Clip:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "game.mp4")
            recorder(out)
            return cls(out.read_bytes(), caption)

    def save(self, out: Where) -> Path:
        with explaining_system_errors():
            check_output(file := path("out", out), (".mp4",))
            write(file, self.mp4)
        return file

    def _repr_html_(self) -> str:
        source = "data:video/mp4;base64," + base64.b64encode(self.mp4).decode()
        manner = 'controls autoplay muted loop playsinline style="max-width:100%"'
        return f'<video {manner} src="{source}"></video><p>{html.escape(self.caption)}</p>'
