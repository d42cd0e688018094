"""The loop: play, score the moves, backpropagate, update, and round again."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from pgpong import inputs, mirror
from pgpong.convolution import ConvNetwork
from pgpong.network import Gradient, Network, Shapes, Weights
from pgpong.play import Batch, steps_in
from pgpong.rmsprop import RMSProp
from pgpong.self_play import League
from pgpong.settings import Settings
from pgpong.sparse import Floats

NETWORKS: dict[str, type[Network]] = {"dense": Network, "conv": ConvNetwork}


class Learner(Protocol):
    """What each file in `learners/` provides."""

    DEFAULTS: Settings  # Its recipe.
    USES: tuple[str, ...]  # The settings that it reads, of those that not every learner does.
    EXPECT: str  # What to tell someone who starts a run.
    PREFERENCE: str  # What its preferences are: "logit" or "Q".
    SAMPLES: bool  # Whether the trained agent draws its moves, or takes the best.

    def check(self, settings: Settings) -> None:
        """Raise ValueError for settings that it cannot learn with."""

    def output_count(self, settings: Settings) -> int:
        """How many outputs its network needs."""

    def preferences(self, outputs: Floats) -> Floats:
        """A number for each move. The greatest marks the best."""

    def chances(self, outputs: Floats, settings: Settings, steps: int) -> Floats:
        """The chance of each move in training."""

    def value(self, outputs: Floats) -> Floats | None:
        """The return that it expects, if it estimates one."""

    def gradients(self, run: Run, batch: Batch, rng: np.random.Generator) -> Iterator[Gradient]:
        """Yield a gradient for each update. The weights move before the next is asked for."""


def weight_shapes(settings: Settings, learner: Learner) -> Shapes:
    size = inputs.encoder(settings).size
    return NETWORKS[settings.network].shapes(settings, size, learner.output_count(settings))


def network_of(settings: Settings, learner: Learner, weights: Weights) -> Network:
    kind = NETWORKS[settings.network]
    if not settings.mirror:
        return kind(weights)
    return mirror.Mirrored(
        weights, kind, *mirror.reflections(settings, learner.output_count(settings))
    )


@dataclass
class Run:
    """Everything that learning changes."""

    settings: Settings
    network: Network
    optimiser: RMSProp
    steps: int = 0
    memory: dict[str, Any] = field(default_factory=dict)  # The learner's own, if it needs any.
    league: League = field(default_factory=League)
    mean_weights: Weights = field(default_factory=dict)  # The agent that is saved, if there is one.

    @classmethod
    def start(cls, settings: Settings, learner: Learner) -> Self:
        kind, rng = NETWORKS[settings.network], np.random.default_rng(settings.seed)
        weights = {
            name: kind.first_values(name, shape, rng).astype(np.float32)
            for name, shape in weight_shapes(settings, learner).items()
        }
        return cls(settings, network_of(settings, learner, weights), RMSProp.start(weights))

    @property
    def learning_rate(self) -> float:
        """Big steps to get good quickly, then ever smaller ones to get precise."""
        age = self.steps / self.settings.rate_halves if self.settings.rate_halves else 0
        return self.settings.learning_rate / math.sqrt(1 + 3 * age)  # Half, at an age of 1.

    def update_mean(self, new_steps: int) -> None:
        """The weights wander about a good place, and their running mean is nearer to it."""
        share = min(1, new_steps / (self.settings.average * self.steps))
        for name, w in self.network.weights.items():
            if name not in self.mean_weights:
                self.mean_weights[name] = w.copy()
            self.mean_weights[name] += share * (w - self.mean_weights[name])


def train(run: Run, learner: Learner, play_batch: Callable[[Run], Batch]) -> Iterator[Batch]:
    """Learn for ever. At each `yield`, the caller may save or stop."""
    settings, weights = run.settings, run.network.weights
    while True:
        batch = play_batch(run)
        run.steps += steps_in(batch)

        rng = np.random.default_rng([settings.seed, run.steps])  # A resumed run draws the same.
        for gradient in learner.gradients(run, batch, rng):
            run.optimiser.ascend(weights, gradient, run.learning_rate, settings.rms_decay)
        if settings.weight_decay:
            for w in weights.values():
                w *= 1 - settings.weight_decay
        if settings.average:
            run.update_mean(steps_in(batch))

        run.league.rate(batch)
        if run.league.wants_rival(settings, run.steps):
            run.league.admit(weights, run.steps)

        yield batch
