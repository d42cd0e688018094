"""Measures of how learning from one batch went."""

import math
from typing import NamedTuple

import numpy as np

from pgpong import policy, returns
from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.play import Batch
from pgpong.self_play import value_gap
from pgpong.sparse import Floats

SAMPLE = 128  # Steps of each game from which the change in the policy is measured.


class Health(NamedTuple):
    """NaN stands for a measure that the recipe does not have."""

    entropy: float  # How undecided the moves were, in bits.
    value_error: float  # The root mean square of the value's one-step errors.
    kl: float  # How far learning moved the policy, in nats, by Schulman's estimate.
    clipped: float  # The share of moves whose chance has shifted by more than `clip`.


def measure(run: Run, batch: Batch) -> Health:
    settings, learner = run.settings, LEARNERS[run.settings.recipe]
    kl = clipped = math.nan
    if learner.PREFERENCE == "logit":
        ratios = _ratios(run, batch)
        kl = float(np.mean(ratios - 1 - np.log(ratios)))
        if "clip" in learner.USES and settings.clip:
            clipped = float(np.mean(np.abs(ratios - 1) > settings.clip))
    return Health(_entropy(run, batch), _value_error(run, batch), kl, clipped)


def _entropy(run: Run, batch: Batch) -> float:
    outputs = np.concatenate([rollout.outputs for rollout in batch])
    chances = np.clip(_chances(run, outputs), 1e-9, 1)
    return float(-(chances * np.log2(chances)).sum(axis=1).mean())


def _value_error(run: Run, batch: Batch) -> float:
    errors = []
    for rollout in batch:
        values = LEARNERS[run.settings.recipe].value(rollout.outputs)
        if values is None:
            return math.nan
        values = values - value_gap(rollout, run.settings, run.steps)
        gamma = run.settings.discount(run.steps)
        errors.append(returns.advantages(rollout.rewards, values, gamma, lam=0))
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def _ratios(run: Run, batch: Batch) -> Floats:
    """Each move's chance now, over its chance when it was made."""
    ratios = []
    for rollout in batch:
        moves = rollout.moves[:SAMPLE]
        _, outputs = run.network.forward(rollout.inputs[: len(moves)].matrix())
        now = policy.of_moves(_chances(run, outputs), moves)
        then = policy.of_moves(_chances(run, rollout.outputs), moves)
        ratios.append((now + 1e-8) / (then + 1e-8))
    return np.concatenate(ratios).astype(float)


def _chances(run: Run, outputs: Floats) -> Floats:
    return LEARNERS[run.settings.recipe].chances(outputs, run.settings, run.steps)
