"""The commands that show one agent's play: `watch` and `record`."""

from dataclasses import KW_ONLY, dataclass

from pgpong.cli import flags
from pgpong.cli.flags import Switch
from pgpong.cli.playing import Playing
from pgpong.evaluation import recording, scoring
from pgpong.evaluation.agent import Agent, ages
from pgpong.evaluation.matches import env_of
from pgpong.options.checks import checked
from pgpong.options.numbers import path
from pgpong.system.output import say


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
        watch(self.load(self.agent), checked("seed", self.seed), self.env, self.saliency, out)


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
    """end a video after this much play [default: a whole game, or 30 with --ages]"""
    no_panel: Switch = False
    """show the game alone"""
    saliency: flags.Saliency = False
    ages: Switch = False
    """show a run's snapshots side by side"""

    def run(self) -> None:
        out = path("--out", self.out)
        if out.suffix.lower() == ".npz":
            self.refuse("seconds no_panel saliency ages", "for an .npz")
            agent, seeds = self.load(self.agent), scoring.game_seeds(self.games or 1, self.seed)
            return recording.record_games(agent, seeds, env_of(agent, self.env), out)

        from pgpong.videos import video

        self.refuse("games", "for a video")
        agent = self.load(self.agent)
        if self.ages:
            agents = [Agent.load(file, sample=self.sample) for file in ages(self.agent)]
            video.record_ages(agents, out, self.seconds or 30, self.seed, self.env, self.saliency)
        else:
            video.record(
                agent, out, self.seconds, self.seed, self.env, not self.no_panel, self.saliency
            )
        say(f"Wrote {out}")
