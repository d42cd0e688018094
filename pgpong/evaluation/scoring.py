"""Scores: many whole games, on all cores."""

import statistics
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pgpong.atari.emulator import Pong, Result
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.evaluation.agent import Agent, Player
from pgpong.evaluation.intervals import interval, with_margin
from pgpong.evaluation.matches import Duel, Match, Played, describe, is_ours, name_of
from pgpong.evaluation.variant import Variant
from pgpong.options.checks import checked
from pgpong.options.numbers import Whole, number, worker_count
from pgpong.system.threads import one_thread
from pgpong.system.workers import Workers

GAMES = 30
DUELS = 10


@dataclass(repr=False)
class Score:
    """A game that was left unfinished, as a short video's is, counts only for its points."""

    agent: Player
    variant: Variant
    seed: int
    played: list[Played]
    opponent: Player | None = None  # If it was not the computer.

    @property
    def env(self) -> str:
        return self.variant.env

    @property
    def results(self) -> list[Result]:
        return [game.result for game in self.played if game.finished]

    @property
    def fingerprints(self) -> list[Hashable]:
        return [game.fingerprint for game in self.played if game.finished]

    @property
    def scores(self) -> list[int]:
        return [result.score for result in self.results]

    @property
    def evidence(self) -> Sequence[Hashable]:
        """Equal for games that an interval must count once.

        No-ops lead to so few games that one score for all of those met says nothing of the rest.
        """
        if len(set(self.scores)) == 1 and not self.variant.pong().has_luck:
            return self.scores
        return self.fingerprints

    def as_dict(self) -> dict[str, Any]:
        opponent = {} if self.opponent is None else {"opponent": name_of(self.opponent)}
        return {
            "agent": name_of(self.agent),
            **opponent,
            **asdict(self.variant),
            "games": len(self.results),
            "distinct_games": len(set(self.fingerprints)),
            "won": sum(result.score > 0 and not result.truncated for result in self.results),
            "truncated": sum(result.truncated for result in self.results),
            "points_won": sum(game.result.won for game in self.played),
            "points_lost": sum(game.result.lost for game in self.played),
            "mean": round(statistics.fmean(self.scores), 3) if self.scores else None,
            "interval": interval(self.scores, self.evidence),
            "seed": self.seed,
            "sample": self.agent.sample if isinstance(self.agent, Agent) else None,
            "steps": sum(game.result.length for game in self.played),
            "scores": self.scores,
        }

    @property
    def method(self) -> str:
        last = self.seed + len(self.results) - 1
        return f"Whole games of {self.variant}, seeds {self.seed} to {last}"

    def __repr__(self) -> str:
        lines = []
        if self.results:
            lines += [self._headline(), self._details()]
        if self.opponent is not None:
            lines.append(self._points(self.opponent))
        return "\n".join(lines)

    def _headline(self) -> str:
        facts = self.as_dict()
        line = f"Mean score {with_margin(self.scores, self.evidence)}"
        if facts["interval"]:
            line += " (95% interval)"
        line += f" for {describe(self.agent)}; won {facts['won']} of {facts['games']} games"
        if facts["truncated"]:
            line += f"; the cartridge's clock stopped {facts['truncated']}"
        return f"{line}."

    def _details(self) -> str:
        parts = [self.method]
        if isinstance(self.agent, Agent):
            parts.append(self.agent.manner)
        if self.opponent is not None:
            parts.append(f"changing sides with {name_of(self.opponent)}")
        distinct = len(set(self.fingerprints))
        note = copies_note(len(self.results), distinct)
        if len(set(self.evidence)) < distinct:
            note = f" The {distinct} distinct games had one score, which gives no interval."
        return f"{', '.join(parts)}.{note}"

    def _points(self, opponent: Player) -> str:
        facts = self.as_dict()
        line = (
            f"Points: {facts['points_won']} for {describe(self.agent)}, "
            f"{facts['points_lost']} for {describe(opponent)}"
        )
        if len(self.results) < len(self.played):
            line += ", with the last game unfinished"
        return f"{line}."


def copies_note(games: int, distinct: int) -> str:
    if distinct == games:
        return ""
    if distinct == 1:
        return " They were all copies of one game, so there is no interval."
    return (
        f" Only {distinct} of the {games} games were distinct, and an interval counts only those."
    )


def game_seeds(games: Whole, seed: Whole) -> range:
    first = checked("seed", seed)
    return range(first, first + number("games", games, int, 1, 100_000))


def play_all[G: Pong](
    play: Callable[..., Played],
    game: G,
    players: Sequence[Player],
    jobs: Sequence[Any],
    workers: Whole | None,
) -> list[Played]:
    """`play(game, players, job)` for each job, in order."""
    count = worker_count(workers, len(jobs))
    # Another object may hold anything, or learn as it plays, so it stays in this process.
    if len(jobs) == 1 or not all(map(is_ours, players)):
        count = 0
    with one_thread(), Workers(count, game, players) as pool:
        results = [pool.later(play, partial(tuple, [job])) for job in jobs]
        return [result() for result in results]


def _against_computer(game: Pong, players: Sequence[Player], seed: int) -> Played:
    return Match(game, players[0], seed).finish()


def _against_other(game: TwoPlayerPong, players: Sequence[Player], seed: int) -> Played:
    return Duel(game, players[0], players[1], seed).finish()


def evaluate(
    player: Player,
    games: Whole = GAMES,
    seed: Whole = 0,
    variant: Variant | None = None,
    workers: Whole | None = None,
) -> Score:
    seeds, variant = game_seeds(games, seed), variant or Variant.of(player)
    played = play_all(_against_computer, variant.pong(), [player], seeds, workers)
    return Score(player, variant, seeds[0], played)


def versus(
    player: Player,
    opponent: Player,
    games: Whole,
    seed: Whole,
    variant: Variant,
    workers: Whole | None,
) -> Score:
    seeds, game = game_seeds(games, seed), variant.two_player_pong()
    played = play_all(_against_other, game, [player, opponent], seeds, workers)
    return Score(player, variant, seeds[0], played, opponent)
