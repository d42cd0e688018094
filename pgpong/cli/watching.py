"""The commands that show one agent's play: `watch` and `record`."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from pgpong.cli import flags
from pgpong.cli.flags import Switch
from pgpong.cli.playing import Playing
from pgpong.evaluation import recording, scoring
from pgpong.evaluation.agent import ages
from pgpong.options.checks import checked
from pgpong.options.numbers import path
from pgpong.system.output import say

SHORT = 30  # Seconds, for a video that is not one whole game.


@dataclass
class Watch(Playing):
    """Watch games in a window, or take the paddle."""

    agent: flags.AgentName = None
    _: KW_ONLY
    saliency: flags.Saliency = False
    out: str | None = None
    """save the steps that you play, as an .npz to imitate"""

    def run(self) -> None:
        from pgpong.windows.watch import watch

        out = None if self.out is None else path("--out", self.out)
        agent = self.load(self.agent)
        watch(agent, checked("seed", self.seed), self.variant(agent), self.saliency, out)


@dataclass
class Record(Playing):
    """Save a game as .gif or .mp4, or several as an .npz to imitate."""

    agent: flags.AgentName = None
    _: KW_ONLY
    out: str
    """a .gif, .mp4 or .npz"""
    games: str | None = None
    """how many, for an .npz [default: 1]"""
    seconds: str | None = None
    """how long a video may be [default: a whole game, or 30 with --ages or --highlights]"""
    no_panel: Switch = False
    """show the game alone"""
    saliency: flags.Saliency = False
    ages: Switch = False
    """show a run's snapshots side by side"""
    highlights: Switch = False
    """show only the game's best rallies"""

    def run(self) -> None:
        out = path("--out", self.out)
        if out.suffix.lower() == ".npz":
            return self._record_moves(out)
        self.refuse("games", "for a video")
        if self.ages:
            self._film_ages(out)
        else:
            self._film_game(out)
        say(f"Wrote {out}")

    def _record_moves(self, out: Path) -> None:
        self.refuse("seconds no_panel saliency ages highlights", "for an .npz")
        agent, seeds = self.load(self.agent), scoring.game_seeds(self.games or 1, self.seed)
        recording.record_games(agent, seeds, self.variant(agent), out)

    def _film_ages(self, out: Path) -> None:
        from pgpong.videos.ages import record_ages

        self.refuse("highlights", "with --ages")
        variant = self.variant(self.load(self.agent))
        agents = [self.open(str(file)) for file in ages(self.agent)]
        record_ages(agents, out, self.seconds or SHORT, self.seed, variant, self.saliency)

    def _film_game(self, out: Path) -> None:
        from pgpong.videos.highlights import record_highlights
        from pgpong.videos.video import record

        agent, panel = self.load(self.agent), not self.no_panel
        variant = self.variant(agent)
        if self.highlights:
            seconds = self.seconds or SHORT
            record_highlights(agent, out, seconds, self.seed, variant, panel, self.saliency)
        else:
            record(agent, out, self.seconds, self.seed, variant, panel, self.saliency)
