"""A tournament: each player against each other one, from both sides."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from pgpong.atari.two_players import TwoPlayerPong
from pgpong.evaluation import ratings
from pgpong.evaluation.agent import Agent, Player, ages
from pgpong.evaluation.matches import Duel, Played, name_of
from pgpong.evaluation.ratings import Tally
from pgpong.evaluation.scoring import copies_note, play_all
from pgpong.evaluation.variant import Variant
from pgpong.options.checks import checked
from pgpong.options.numbers import Where, Whole, number
from pgpong.system.errors import PgpongError
from pgpong.system.output import table

POINTS = 40  # For each pair.
POINTS_A_GAME = 10  # Many short games show the size of luck better than a few whole ones.
STEPS_A_POINT = 500  # A game's allowance, since two good players can keep a rally up for ever.
MOST_PLAYERS = 100
MOST_GAMES = 100_000


class Fixture(NamedTuple):
    """A game that is to be played."""

    first: int
    second: int
    points: int
    seed: int


class Tournament:
    """`points[i, j]` is what player i won from player j. Players keep the order they came in."""

    def __init__(
        self, players: Sequence[Player], variant: Variant, played: dict[Fixture, Played]
    ) -> None:
        self.players, self.variant = players, variant
        self.names = _unique([name_of(player) for player in players])
        self.seeds = [fixture.seed for fixture in played]
        self.steps = sum(game.result.length for game in played.values())

        games, distinct, self.out_of_time = [], {}, 0
        for (first, second, points, _), (result, fingerprint, _) in played.items():
            games.append(Tally(first, second, result.won, result.lost))
            distinct[first, second, fingerprint] = games[-1]
            self.out_of_time += result.won + result.lost < points
        self.distinct_games = len(distinct)
        self.points = ratings.points_table(len(players), games)
        self.ratings = ratings.ratings(len(players), games)
        self.margins = ratings.margins(self.ratings, [*distinct.values()])

    @property
    def ranking(self) -> list[int]:
        """The players' numbers, the best first."""
        return sorted(range(len(self.players)), key=lambda i: -round(self.ratings.item(i), 6))

    @property
    def labels(self) -> list[str]:
        """Short names: where the players are ages of one run, their steps."""
        agents = [player for player in self.players if isinstance(player, Agent)]
        # The shipped levels are from before that setting, which acts only after their ages.
        is_one_run = len({replace(agent.settings, patient_after=0) for agent in agents}) == 1
        if is_one_run and len({agent.steps for agent in agents}) == len(self.players):
            return [f"{agent.steps:,} steps" for agent in agents]
        return self.names

    def rating_text(self, i: int) -> str:
        margin = "" if self.margins is None else f" ± {self.margins[i]:.0f}"
        return f"{round(self.ratings[i]):+}{margin}"

    def as_dict(self) -> dict[str, Any]:
        return {
            "players": [self._standing(i) for i in range(len(self.players))],
            "points": self.points.tolist(),
            **asdict(self.variant),
            "games": len(self.seeds),
            "distinct_games": self.distinct_games,
            "out_of_time": self.out_of_time,
            "seed": self.seeds[0],
            "steps": self.steps,
        }

    def _standing(self, i: int) -> dict[str, Any]:
        player, rating = self.players[i], float(self.ratings[i])
        interval = None
        if self.margins is not None:
            half = float(self.margins[i])
            interval = [round(rating - half, 1), round(rating + half, 1)]
        return {
            "agent": self.names[i],
            "trained_steps": player.steps if isinstance(player, Agent) else None,
            "rating": round(rating, 1),
            "interval": interval,
            "points_won": int(self.points[i].sum()),
            "points_lost": int(self.points[:, i].sum()),
        }

    def __repr__(self) -> str:
        ranking = self.ranking
        opponents = [f"v {place + 1}" for place in range(len(ranking))]
        rows = []
        for place, i in enumerate(ranking, 1):
            cells = ["" if i == j else f"{self.points[i, j]}-{self.points[j, i]}" for j in ranking]
            player = self.players[i]
            steps = f"{player.steps:,}" if isinstance(player, Agent) else ""
            rows.append([str(place), self.names[i], steps, self.rating_text(i), *cells])
        return f"{table(['', 'Agent', 'Steps', 'Rating', *opponents], rows)}\n{self.method}"

    @property
    def method(self) -> str:
        games = len(self.seeds)
        played = (
            f"Points won-lost by each row, in {games} short games of {self.variant}, "
            f"half from each side, seeds {self.seeds[0]} to {self.seeds[-1]}."
        )
        if self.out_of_time:
            played += f" Long rallies left {self.out_of_time} short of points."
        played += copies_note(games, self.distinct_games)
        scale = "Ratings are Elo, with a mean of 0: a lead of 400 wins ten points to one."
        if self.margins is None:
            return f"{played}\n{scale} There were too few games for an interval."
        return f"{played}\n{scale} ± is a 95% interval."


def entrants(run: Where | None, sample: bool | None = None) -> list[Agent]:
    """A run's snapshots and its best agent, youngest first, and each age once."""
    agents = [Agent.load(file, sample=sample) for file in ages(run)]
    by_age = {agent.steps: agent for agent in agents}
    if len(by_age) < 2:
        raise PgpongError(
            f"{agents[-1].name} has no younger snapshots to play. Give two or more agents."
        )
    return [by_age[steps] for steps in sorted(by_age)]


def tournament(
    players: Sequence[Player],
    points: Whole = POINTS,
    seed: Whole = 0,
    workers: Whole | None = None,
    variant: Variant | None = None,
) -> Tournament:
    """Each pair plays for `points`, half of them from each side."""
    if not 2 <= len(players) <= MOST_PLAYERS:
        raise PgpongError(f"A tournament takes 2 to {MOST_PLAYERS} agents, not {len(players)}.")
    variant = variant or Variant.of_duels(*players)
    fixtures = _fixtures(len(players), points, checked("seed", seed))
    played = play_all(_play, variant.two_player_pong(), players, fixtures, workers)
    return Tournament(players, variant, dict(zip(fixtures, played, strict=True)))


def _fixtures(players: int, points: Whole, first_seed: int) -> list[Fixture]:
    pairs = [*itertools.combinations(range(players), 2)]
    most = MOST_GAMES // (2 * len(pairs)) * 2 * POINTS_A_GAME
    each_side = math.ceil(number("points", points, int, 2, most) / 2)
    rounds = math.ceil(each_side / POINTS_A_GAME)
    lengths = [(each_side + n) // rounds for n in range(rounds)]  # As equal as they can be.

    seeds = itertools.count(first_seed)  # The next seed changes sides.
    return [
        Fixture(first, second, length, next(seeds))
        for first, second in pairs
        for length in lengths
        for _side in range(2)
    ]


def _play(game: TwoPlayerPong, players: Sequence[Player], fixture: Fixture) -> Played:
    duel = Duel(game, players[fixture.first], players[fixture.second], fixture.seed)
    for _ in range(fixture.points * STEPS_A_POINT):
        duel.step()
        if game.won + game.lost == fixture.points:
            break
    return duel.played()


def _unique(names: Sequence[str]) -> list[str]:
    """Players who share a name are numbered in the order they came in."""
    counts = Counter(names)
    return [
        f"{name} #{names[: i + 1].count(name)}" if counts[name] > 1 else name
        for i, name in enumerate(names)
    ]
