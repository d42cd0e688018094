"""One job: a stretch of one game, against the computer, a rival or the agent itself.

A job depends only on the weights, a paused game and a seed, so who plays it makes no difference.
"""

import math
from typing import NamedTuple

import numpy as np

from pgpong import play, policy, self_play
from pgpong.atari.emulator import Paused, Pong, Result
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.atari.variety import VariedPong
from pgpong.learners import LEARNERS
from pgpong.loop import network_of
from pgpong.network import Weights
from pgpong.play import Actor, Rollout
from pgpong.settings import Settings
from pgpong.sparse import Floats

# The duels take these seats in turn. Against itself, the agent learns from both paddles.
SEATS = ("right of a rival", "both", "left of a rival", "both, with variety")


class Job(NamedTuple):
    """What the games of one batch have in common."""

    batch: int
    steps: int  # The run's, when the batch was asked for.
    rival_rating: float | None  # None until there is a rival.


class Played(NamedTuple):
    rollouts: list[Rollout]
    paused: Paused
    result: Result | None  # Of a game against the computer that has just ended.


class Games:
    """A worker's emulators. `opponent` is the settings of the agent named by `--opponent`."""

    def __init__(self, settings: Settings, opponent: Settings | None) -> None:
        self.settings, self.opponent = settings, opponent
        self.solo = Pong(settings.env, settings.difficulty, settings.mode)
        self.duel = TwoPlayerPong(settings.env, settings.difficulty)
        self.varied = VariedPong(settings.env, settings.difficulty)

    def play(self, job: Job, slot: int, paused: Paused, weights: Weights, rival: Weights) -> Played:
        # NumPy ignores trailing zeros in a seed, so the 1 keeps these apart from the loop's.
        rng = np.random.default_rng([self.settings.seed, job.batch, slot, 1])
        steps = self.settings.rollout_steps(job.steps)
        actor = explorer(self.settings, weights, job.steps, rng)
        seat = self._seat(job, slot, paused)
        if seat is None:
            game = self.solo
            game.start(rng, paused)
            if not paused and self.settings.no_ops and not game.has_luck:
                game.wait(int(rng.integers(self.settings.no_ops + 1)))
            rollouts = [play.play(game, actor, steps)]
            result = game.result if game.over else None
            return Played(rollouts, Paused() if game.over else game.pause(), result)

        game = self.varied if seat == "both, with variety" else self.duel
        game.start(rng, paused)
        if seat.startswith("both"):
            twin = explorer(self.settings, weights, job.steps, rng)
            sides = self_play.duel(game, twin, actor, steps)
            rollouts = [rollout._replace(opponent="itself") for rollout in sides]
        else:
            other = self._rival(rival, job.steps, rng)
            if seat.startswith("left"):
                ours, _ = self_play.duel(game, actor, other, steps)
            else:
                _, ours = self_play.duel(game, other, actor, steps)
            rollouts = [ours._replace(opponent="rival", rival_rating=job.rival_rating or 0.0)]
        return Played(rollouts, Paused() if game.over else game.pause(), None)

    def _seat(self, job: Job, slot: int, paused: Paused) -> str | None:
        """None for a game against the computer. One that has begun is played to its end."""
        if self.opponent:
            return SEATS[slot % 2 * 2]
        duels = math.ceil(round(self.settings.self_play * self.settings.games, 6))
        has_begun_alone = bool(paused) and "left_action" not in paused
        if job.rival_rating is None or slot >= duels or has_begun_alone:
            return None
        return SEATS[slot % len(SEATS)]

    def _rival(self, weights: Weights, steps: int, rng: np.random.Generator) -> Actor:
        """An earlier self explores, as it once did. A fixed opponent plays as it does in `eval`."""
        settings = self.opponent or self.settings
        learner = LEARNERS[settings.recipe]
        if not self.opponent or learner.SAMPLES:
            return explorer(settings, weights, steps, rng)

        def choose(outputs: Floats) -> int:
            return int(policy.best(learner.preferences(outputs)))

        return Actor(settings, network_of(settings, learner, weights), choose)


def explorer(settings: Settings, weights: Weights, steps: int, rng: np.random.Generator) -> Actor:
    """An actor that draws its moves."""
    learner = LEARNERS[settings.recipe]

    def choose(outputs: Floats) -> int:
        return policy.sample(learner.chances(outputs, settings, steps), rng)

    return Actor(settings, network_of(settings, learner, weights), choose)
