"""Self-play: the agent's opponents are its own earlier selves.

One opponent teaches only that opponent's weaknesses. Playing itself, the agent must close every
weakness that it learns to exploit. A pool of earlier selves keeps it from forgetting how to beat
the styles that it has left behind, and measures how far it has come.
"""

import math
from dataclasses import dataclass, field
from typing import Protocol, TypedDict

import numpy as np

from pgpong.frames import Screen
from pgpong.network import Weights
from pgpong.play import Actor, Batch, Game, Rollout, Trajectory
from pgpong.settings import Settings

POOL_SIZE = 8
JOIN_STEPS = 250_000  # A copy of the agent joins the pool this often.
MATCH_STEPS = 20_000  # A rival is drawn from the pool this often.
ELO_STEP = 3  # The most that one point can move the rating.
DUEL_GAP = 0.9  # To a champion, an even rally is worth this against the computer, and 0 in a duel.


class TwoPlayerGame(Game, Protocol):
    """A game for two. `step` moves the right paddle, and returns the right player's reward."""

    left_action: int


def mirrored(screen: Screen) -> Screen:
    """In a mirror the left player is on the right, so one network can play either side."""
    return screen[:, ::-1]


def duel(game: TwoPlayerGame, left: Actor, right: Actor, steps: int) -> tuple[Rollout, Rollout]:
    """Play for `steps` steps, or to the end of the game. Return what each side saw and did."""
    left.reset(mirrored(game.last_screen), game.left_action)
    right.reset(game.last_screen, game.last_action)
    lefts, rights = Trajectory(left), Trajectory(right)
    for _ in range(steps):
        game.left_action = left.act(mirrored(game.screen))
        reward = game.step(right.act(game.screen))
        lefts.add(-reward)  # What one wins, the other loses.
        rights.add(reward)
        if game.over:
            break
    return lefts.end(mirrored(game.screen)), rights.end(game.screen)


def value_gap(rollout: Rollout, settings: Settings, steps: int) -> float:
    """How much less than the critic says to expect. It cannot see who it is up against."""
    is_duel = rollout.opponent != "computer"
    return DUEL_GAP if is_duel and settings.is_patient(steps) else 0.0


class Rival(TypedDict):
    steps: int
    rating: float
    weights: Weights


def win_chance(rating: float, rival_rating: float) -> float:
    """Elo's scale: a lead of 400 means ten points won for each one lost."""
    return 1 / (1 + math.pow(10, (rival_rating - rating) / 400))


@dataclass
class League:
    """The pool of rivals, and the agent's rating among them. The first rival's rating is 0."""

    pool: list[Rival] = field(default_factory=list)  # In the order that they joined.
    rating: float = 0.0

    def rival(self, seed: int, steps: int) -> Rival:
        """Any of the pool, with equal chances."""
        rng = np.random.default_rng([seed, steps // MATCH_STEPS, 2])
        return self.pool[rng.integers(len(self.pool))]

    def rate(self, batch: Batch) -> None:
        """Each point against a rival moves the rating, by how much of a surprise it was."""
        for rollout in batch:
            if rollout.opponent == "rival":
                for reward in rollout.rewards[rollout.rewards != 0].tolist():
                    expected = win_chance(self.rating, rollout.rival_rating)
                    self.rating += ELO_STEP * ((reward > 0) - expected)

    def wants_rival(self, settings: Settings, steps: int) -> bool:
        if not settings.self_play or settings.opponent != "computer":
            return False
        due = self.pool[-1]["steps"] + JOIN_STEPS if self.pool else settings.self_play_after
        return steps >= due

    def admit(self, weights: Weights, steps: int) -> None:
        """Add a copy of the agent. A full pool keeps its ages as far apart as it can."""
        copy = {name: w.astype(np.float16) for name, w in weights.items()}
        self.pool.append(Rival(steps=steps, rating=self.rating, weights=copy))
        if len(self.pool) > POOL_SIZE:
            ages = np.log1p([rival["steps"] for rival in self.pool])
            gap_without = ages[2:] - ages[:-2]  # For each rival but the first and the last.
            del self.pool[1 + gap_without.argmin()]
