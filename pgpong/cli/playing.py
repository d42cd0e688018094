"""The commands in which an agent plays: `eval`, `watch`, `versus` and `record`."""

import json
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from cyclopts import Parameter

from pgpong.cli import flags
from pgpong.cli.flags import Switch
from pgpong.evaluation import comparison, recording, scoring
from pgpong.evaluation.agent import Agent, ages, find_agent
from pgpong.evaluation.matches import env_of
from pgpong.options.checks import checked
from pgpong.options.numbers import flag, path
from pgpong.storage.folder import runs_here
from pgpong.system.errors import PgpongError
from pgpong.system.output import say


@dataclass(kw_only=True)
class Playing:
    seed: flags.Seed = "0"
    env: flags.Env = None
    sample: flags.Sample = None

    def load(self, name: str | None, announce: bool = True, env: str | None = None) -> Agent:
        agent = Agent.load(name, checked("seed", self.seed), self.sample)
        env = env_of(agent, self.env or env)
        if announce:
            say(f"Agent: {agent}{', your latest run' * (name is None)}, playing {env}")
        return agent

    def refuse(self, names: str, why: str) -> None:
        for name in names.split():
            if getattr(self, name):
                raise PgpongError(f"{flag(name)} has no meaning {why}. Drop it.")


@dataclass
class Eval(Playing):
    """Score an agent over whole games, or compare several on the same games."""

    agents: Annotated[
        tuple[str, ...], Parameter(name="AGENT", help=flags.AGENT, show_default=False)
    ] = ()
    _: KW_ONLY
    games: str = str(scoring.GAMES)
    """how many"""
    workers: flags.Workers = None
    json: flags.Json = False

    def run(self) -> None:
        names = self.agents or (None,)
        agents = [self.load(name, announce=len(names) == 1 and not self.json) for name in names]
        env = env_of(agents[0], self.env)
        scores = [scoring.evaluate(a, self.games, self.seed, env, self.workers) for a in agents]
        if len(scores) > 1:
            say(
                json.dumps(comparison.as_dicts(scores)) if self.json else comparison.as_text(scores)
            )
        else:
            say(json.dumps(scores[0].as_dict()) if self.json else scores[0])


@dataclass
class Watch(Playing):
    """Watch games in a window, or take the paddle."""

    agent: flags.AgentName = None
    _: KW_ONLY
    saliency: flags.Saliency = False
    out: str | None = None
    """save the steps that you play, as an .npz to imitate"""

    def run(self) -> None:
        from pgpong.pictures.watch import watch

        out = None if self.out is None else path("--out", self.out)
        watch(self.load(self.agent), checked("seed", self.seed), self.env, self.saliency, out)


@dataclass
class Versus(Playing):
    """Play against an agent, or have two agents play each other."""

    agent: Annotated[str | None, Parameter(name="AGENT")] = None
    """as for eval [default: your latest run, or else pretrained]"""
    other: Annotated[str | None, Parameter(name="OTHER")] = None
    """a second agent [default: you]"""
    _: KW_ONLY
    level: str | None = None
    """which of a run's ages you start against [default: 1, the youngest]"""
    games: str | None = None
    """between two agents [default: 10, or 2 for a video]"""
    workers: flags.Workers = None
    json: flags.Json = False
    out: str | None = None
    """save the two agents' games as .gif or .mp4"""

    def run(self) -> None:
        if self.other is None:
            return self._against_person()
        self.refuse("level", "between two agents")
        agent = self.load(self.agent, announce=not self.json)
        env = env_of(agent, self.env)
        other = self.load(self.other, announce=not self.json, env=env)
        if self.out is None:
            score = scoring.evaluate(agent, self.games or 10, self.seed, env, self.workers, other)
        else:
            from pgpong.pictures.video import record_duels

            seeds = scoring.game_seeds(self.games or 2, self.seed)
            score = record_duels(agent, other, seeds, env, path("--out", self.out))
        say(json.dumps(score.as_dict()) if self.json else score)
        if self.out and not self.json:
            say(f"Wrote {self.out}")

    def _against_person(self) -> None:
        from pgpong.pictures.versus import versus

        self.refuse("games workers json out", "without a second agent")
        name = "pretrained" if self.agent is None and not runs_here() else self.agent
        env = env_of(self.load(name), self.env)
        is_file = name is not None and path("AGENT", name) == find_agent(name)
        files = [find_agent(name)] if is_file else ages(name)
        levels = [Agent.load(file, sample=self.sample) for file in files]
        versus(levels, self.level or 1, checked("seed", self.seed), env)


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

        from pgpong.pictures import video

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
