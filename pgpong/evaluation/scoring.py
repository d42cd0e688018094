"""Scores: many whole games, on all cores."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pgpong.atari.emulator import Pong, Result
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.evaluation.agent import Agent, Player
from pgpong.evaluation.intervals import interval, with_margin
from pgpong.evaluation.matches import Duel, Match, env_of, is_ours, name_of
from pgpong.options.checks import checked
from pgpong.options.numbers import Whole, number, worker_count
from pgpong.system.threads import one_thread
from pgpong.system.workers import Workers, result_of

GAMES = 30


@dataclass(repr=False)
class Score:
    agent: Player
    env: str
    seed: int
    results: list[Result]
    opponent: Player | None = None  # If it was not the computer.

    @property
    def scores(self) -> list[int]:
        return [game.score for game in self.results]

    def as_dict(self) -> dict[str, Any]:
        return {
            "agent": name_of(self.agent),
            **({} if self.opponent is None else {"opponent": name_of(self.opponent)}),
            "env": self.env,
            "games": len(self.results),
            "won": sum(game.score > 0 and not game.truncated for game in self.results),
            "truncated": sum(game.truncated for game in self.results),
            "mean": round(statistics.fmean(self.scores), 3),
            "interval": interval(self.scores),
            "seed": self.seed,
            "sample": self.agent.sample if isinstance(self.agent, Agent) else None,
            "steps": sum(game.length for game in self.results),
            "scores": self.scores,
        }

    @property
    def method(self) -> str:
        return (
            f"Whole games of {self.env}, seeds {self.seed} to {self.seed + len(self.results) - 1}"
        )

    def __repr__(self) -> str:
        facts, games = self.as_dict(), len(self.results)
        kind = " (95% interval)" if games > 1 else ""
        cut = f"; the cartridge's clock stopped {facts['truncated']}" if facts["truncated"] else ""
        moves = {True: ", drawing its moves", False: ", taking its best move", None: ""}
        sides = "" if self.opponent is None else f", changing sides with {facts['opponent']}"
        won = f"won {facts['won']} of {games} games"
        return (
            f"Mean score {with_margin(self.scores)}{kind}; {won}{cut}.\n"
            f"{self.method}{moves[facts['sample']]}{sides}."
        )


def game_seeds(games: Whole, seed: Whole) -> range:
    first = checked("seed", seed)
    return range(first, first + number("games", games, int, 1, 100_000))


def against_computer(game: Pong, player: Player, seed: int) -> Result:
    return Match(game, player, seed).finish().result


def duel(game: TwoPlayerPong, player: Player, other: Player, seed: int) -> Duel:
    """`player` has the right paddle in even games, and the left in odd ones."""
    return Duel(game, player, other, seed) if seed % 2 else Duel(game, other, player, seed)


def duel_result(game: Pong, seed: int) -> Result:
    """As `player` sees it."""
    right = game.result
    return right._replace(won=right.lost, lost=right.won) if seed % 2 else right


def against_other(game: TwoPlayerPong, player: Player, other: Player, seed: int) -> Result:
    return duel_result(duel(game, player, other, seed).finish(), seed)


def evaluate(
    player: Player,
    games: Whole = GAMES,
    seed: Whole = 0,
    env: str | None = None,
    workers: Whole | None = None,
    opponent: Player | None = None,
) -> Score:
    seeds, env = game_seeds(games, seed), env_of(player, env)
    players = [player] if opponent is None else [player, opponent]
    game = Pong(env) if opponent is None else TwoPlayerPong(env)
    play: Callable[..., Result] = against_computer if opponent is None else against_other
    # Another object may hold anything, or learn as it plays, so it stays in this process.
    count = worker_count(workers, len(seeds)) * (all(map(is_ours, players)) and len(seeds) > 1)
    with one_thread(), Workers(count, game, *players) as pool:
        jobs = [pool.submit(play, seed) for seed in seeds]
        return Score(player, env, seeds[0], [result_of(job) for job in jobs], opponent)


def differences(score: Score, first: Score) -> Sequence[int]:
    """Game by game, since the two were given the same seeds."""
    return [ours - theirs for ours, theirs in zip(score.scores, first.scores, strict=True)]
