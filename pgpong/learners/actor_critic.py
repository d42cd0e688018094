"""An actor-critic with PPO's clipping (Schulman et al. 2017): the `fast` recipe.

It is REINFORCE with two changes. One more output, the critic, learns what return to expect, and is
each move's baseline. And each batch is used for many small updates in place of one.
"""

from collections.abc import Iterator

import numpy as np

from pgpong import policy, returns
from pgpong.loop import Run
from pgpong.network import Gradient
from pgpong.play import Batch, Rollout
from pgpong.self_play import value_gap
from pgpong.settings import Settings
from pgpong.sparse import Floats, Indices, InputTable

DEFAULTS = Settings()
USES = ("minibatch", "passes", "critic", "lam", "clip", "patient_after", "patient_gamma")
EXPECT = "Expect it to beat the computer by about 100,000 steps."
PREFERENCE = "logit"
SAMPLES = False


def check(settings: Settings) -> None:
    """Any settings will do."""


def output_count(settings: Settings) -> int:
    """The logits, and last the value."""
    return policy.logit_count(len(settings.moves)) + 1


def preferences(outputs: Floats) -> Floats:
    return policy.preferences(outputs[..., :-1])


def chances(outputs: Floats, settings: Settings, steps: int) -> Floats:
    return policy.chances(outputs[..., :-1])


def value(outputs: Floats) -> Floats:
    return outputs[..., -1]


def advantages(rollout: Rollout, settings: Settings, steps: int) -> Floats:
    baseline = value(rollout.outputs) - value_gap(rollout, settings, steps)
    baseline *= settings.critic > 0  # With no critic, it is zero.
    return returns.advantages(rollout.rewards, baseline, settings.discount(steps), settings.lam)


def gradients(run: Run, batch: Batch, rng: np.random.Generator) -> Iterator[Gradient]:
    settings, network = run.settings, run.network
    inputs = InputTable.join([rollout.inputs[:-1] for rollout in batch])
    moves = np.concatenate([rollout.moves for rollout in batch])
    old_outputs = np.concatenate([rollout.outputs[:-1] for rollout in batch])
    old_chance = policy.of_moves(policy.chances(old_outputs[:, :-1]), moves)
    advantage = np.concatenate([advantages(rollout, settings, run.steps) for rollout in batch])
    target = value(old_outputs) + advantage  # What the critic should have said.
    advantage = returns.normalise(advantage)

    updates = max(1, round(len(moves) / (settings.minibatch * settings.growth(run.steps))))
    for _ in range(settings.passes):
        for t in np.array_split(rng.permutation(len(moves)), updates):
            x = inputs[t].matrix()
            activations, outputs = network.forward(x)
            d_logits = clipped_gradient(
                outputs[:, :-1], moves[t], old_chance[t], advantage[t], settings.clip
            )
            d_value = settings.critic * (target[t] - value(outputs))
            yield network.backward(x, activations, np.column_stack([d_logits, d_value]) / len(t))


def clipped_gradient(
    logits: Floats, moves: Indices, old_chance: Floats, advantage: Floats, clip: float
) -> Floats:
    """REINFORCE's gradient, corrected for how the policy has changed since the move was made."""
    new_chances = policy.chances(logits)
    ratio = policy.of_moves(new_chances, moves) / (old_chance + 1e-8)
    far_enough = (ratio - 1) * np.sign(advantage) > (clip or np.inf)
    d_logits: Floats = ratio[:, None] * policy.d_log_chance(new_chances, moves) * advantage[:, None]
    d_logits[far_enough] = 0
    return d_logits
