"""The commands that score agents: `eval`, `versus` and `tournament`."""

import json
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from cyclopts import Parameter

from pgpong.cli import flags
from pgpong.evaluation import comparison, scoring, tournament
from pgpong.evaluation.agent import Agent, ages, find_agent
from pgpong.evaluation.variant import Variant
from pgpong.options.checks import checked
from pgpong.options.numbers import flag, path
from pgpong.storage.folder import runs_here
from pgpong.system.errors import PgpongError
from pgpong.system.output import say

VIDEO_DUELS = 2  # One from each side.

Agents = Annotated[tuple[str, ...], Parameter(name="AGENT", help=flags.AGENT, show_default=False)]


@dataclass(kw_only=True)
class Playing:
    seed: flags.Seed = "0"
    env: flags.Env = None
    difficulty: flags.Difficulty = None
    mode: flags.Mode = None
    sample: flags.Sample = None

    def open(self, name: str | None) -> Agent:
        return Agent.load(name, checked("seed", self.seed), self.sample)

    def load(self, name: str | None) -> Agent:
        """Open an agent that is to play the computer, and say so."""
        agent = self.open(name)
        announce(agent, name, self.variant(agent))
        return agent

    def variant(self, *agents: Agent) -> Variant:
        return Variant.of(*agents, env=self.env, difficulty=self.difficulty, mode=self.mode)

    def variant_of_duels(self, *agents: Agent) -> Variant:
        return Variant.of_duels(*agents, env=self.env, difficulty=self.difficulty, mode=self.mode)

    def refuse(self, names: str, why: str) -> None:
        for name in names.split():
            if getattr(self, name) not in (None, False):
                raise PgpongError(f"{flag(name)} has no meaning {why}. Drop it.")


def announce(agent: Agent, name: str | None, variant: Variant) -> None:
    whose = ", your latest run" if name is None else ""
    say(f"Agent: {agent}{whose}, playing {variant}")


@dataclass
class Eval(Playing):
    """Score an agent over whole games, or compare several on the same games."""

    agents: Agents = ()
    _: KW_ONLY
    games: str = str(scoring.GAMES)
    """how many"""
    workers: flags.Workers = None
    json: flags.Json = False

    def run(self) -> None:
        if len(self.agents) > 1:
            scores = self._score([self.open(name) for name in self.agents])
            say(
                json.dumps(comparison.as_dicts(scores)) if self.json else comparison.as_text(scores)
            )
        else:
            name = self.agents[0] if self.agents else None
            (score,) = self._score([self.open(name) if self.json else self.load(name)])
            say(json.dumps(score.as_dict()) if self.json else score)

    def _score(self, agents: Sequence[Agent]) -> list[scoring.Score]:
        variant = self.variant(*agents)
        return [scoring.evaluate(a, self.games, self.seed, variant, self.workers) for a in agents]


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
    seconds: str | None = None
    """end that video after this much play [default: when the games end]"""

    def run(self) -> None:
        if self.other is None:
            self.refuse("games workers json out seconds", "without a second agent")
            return self._against_person()

        self.refuse("level", "between two agents")
        if self.out is None:
            self.refuse("seconds", "without --out")
        else:
            self.refuse("workers", "for a video")
        agent, other = self.open(self.agent), self.open(self.other)
        variant = self.variant_of_duels(agent, other)
        if self.json:
            return say(json.dumps(self._score(agent, other, variant).as_dict()))
        announce(agent, self.agent, variant)
        announce(other, self.other, variant)
        say(self._score(agent, other, variant))
        if self.out:
            say(f"Wrote {self.out}")

    def _score(self, agent: Agent, other: Agent, variant: Variant) -> scoring.Score:
        if self.out is None:
            games = scoring.DUELS if self.games is None else self.games
            return scoring.versus(agent, other, games, self.seed, variant, self.workers)

        from pgpong.videos.video import record_duels

        seeds = scoring.game_seeds(VIDEO_DUELS if self.games is None else self.games, self.seed)
        return record_duels(agent, other, seeds, variant, path("--out", self.out), self.seconds)

    def _against_person(self) -> None:
        from pgpong.windows.versus import versus

        name = "pretrained" if self.agent is None and not runs_here() else self.agent
        agent = self.open(name)
        variant = self.variant_of_duels(agent)
        announce(agent, name, variant)
        is_file = name is not None and path("AGENT", name) == find_agent(name)
        files = [find_agent(name)] if is_file else ages(name)
        levels = [Agent.load(file, sample=self.sample) for file in files]
        level = 1 if self.level is None else self.level
        versus(levels, level, checked("seed", self.seed), variant)


@dataclass
class Tournament(Playing):
    """Have each agent play each, and rate them. One run alone stands for its snapshots."""

    agents: Agents = ()
    _: KW_ONLY
    points: str = str(tournament.POINTS)
    """for each pair to play, half from each side"""
    workers: flags.Workers = None
    json: flags.Json = False
    out: str | None = None
    """draw the result too, as a .png, .svg, .pdf or .jpg"""

    def run(self) -> None:
        if self.out is None:
            self._play()
            return

        from pgpong.plots import figures
        from pgpong.plots.tournament import figure

        out = figures.output(self.out)
        figures.save(figure(self._play()), out)
        if not self.json:
            say(f"Wrote {out}")

    def _play(self) -> tournament.Tournament:
        if len(self.agents) > 1:
            agents = [self.open(name) for name in self.agents]
        else:
            agents = tournament.entrants(self.agents[0] if self.agents else None, self.sample)
        variant = self.variant_of_duels(*agents)
        if not self.json:
            say(f"{len(agents)} agents, playing {variant}")
        result = tournament.tournament(agents, self.points, self.seed, self.workers, variant)
        say(json.dumps(result.as_dict()) if self.json else result)
        return result
