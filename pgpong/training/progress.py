"""How a run stands after a batch: what `on_batch` is given, and what the history is told."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from pgpong import policy, returns
from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.play import Batch
from pgpong.sparse import Floats
from pgpong.storage.history import HEALTH, History

SAMPLE = 128  # Steps of each game from which the change in the policy is measured.


@dataclass
class Progress:
    """The measures are worked out when they are asked for, so ask during the call."""

    steps: int
    seconds: float
    scores: list[int]  # Of the games that ended in this batch.
    folder: Path
    run: Run = field(repr=False)
    batch: Batch = field(repr=False)
    history: History = field(repr=False)
    stopping: bool = field(default=False, repr=False)

    def stop(self) -> None:
        """Save and return from `train`, once this call is over."""
        self.stopping = True

    @property
    def score(self) -> float | None:
        """What the recent points come to as a game's score. None until there is one."""
        return self.history.recent_score()

    @property
    def games(self) -> int:
        return len(self.history.games)

    @cached_property
    def entropy(self) -> float:
        """How undecided the moves were, in bits."""
        outputs = np.concatenate([rollout.outputs for rollout in self.batch])
        chances = np.clip(self._chances(outputs), 1e-9, 1)
        return float(-(chances * np.log2(chances)).sum(axis=1).mean())

    @cached_property
    def value_error(self) -> float:
        """The root mean square of the value's one-step errors."""
        settings, errors = self.run.settings, []
        for rollout in self.batch:
            values = LEARNERS[settings.recipe].value(rollout.outputs)
            if values is None:
                return math.nan
            errors.append(returns.advantages(rollout.rewards, values, settings.gamma, lam=0))
        return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))

    @property
    def kl(self) -> float:
        """How far learning from this batch moved the policy, in nats, by Schulman's estimate."""
        if LEARNERS[self.run.settings.recipe].PREFERENCE != "logit":
            return math.nan
        return float(np.mean(self._ratios - 1 - np.log(self._ratios)))

    @property
    def clipped(self) -> float:
        """The share of moves whose chance has shifted by more than `clip`."""
        settings = self.run.settings
        if "clip" not in LEARNERS[settings.recipe].USES or not settings.clip:
            return math.nan
        return float(np.mean(np.abs(self._ratios - 1) > settings.clip))

    def health(self) -> list[float]:
        return [getattr(self, name) for name in HEALTH]

    @cached_property
    def _ratios(self) -> Floats:
        """Each move's chance now, over its chance when it was made."""
        ratios = []
        for rollout in self.batch:
            moves = rollout.moves[:SAMPLE]
            _, outputs = self.run.network.forward(rollout.inputs[: len(moves)].matrix())
            now, then = (
                policy.of_moves(self._chances(o), moves) for o in (outputs, rollout.outputs)
            )
            ratios.append((now + 1e-8) / (then + 1e-8))
        return np.concatenate(ratios).astype(float)

    def _chances(self, outputs: Floats) -> Floats:
        return LEARNERS[self.run.settings.recipe].chances(outputs, self.run.settings, self.steps)
