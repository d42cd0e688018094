"""The commands that score agents: `eval` and `versus`."""

import json
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from cyclopts import Parameter

from pgpong.cli import flags
from pgpong.evaluation import comparison, scoring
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
            from pgpong.videos.video import record_duels

            seeds = scoring.game_seeds(self.games or 2, self.seed)
            score = record_duels(agent, other, seeds, env, path("--out", self.out))
        say(json.dumps(score.as_dict()) if self.json else score)
        if self.out and not self.json:
            say(f"Wrote {self.out}")

    def _against_person(self) -> None:
        from pgpong.windows.versus import versus

        self.refuse("games workers json out", "without a second agent")
        name = "pretrained" if self.agent is None and not runs_here() else self.agent
        env = env_of(self.load(name), self.env)
        is_file = name is not None and path("AGENT", name) == find_agent(name)
        files = [find_agent(name)] if is_file else ages(name)
        levels = [Agent.load(file, sample=self.sample) for file in files]
        versus(levels, self.level or 1, checked("seed", self.seed), env)
