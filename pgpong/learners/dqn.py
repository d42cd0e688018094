"""Deep Q-learning (Mnih et al. 2015): the `dqn` recipe.

The network learns Q, the return to expect from each move, and the agent takes the best. Its last
output is the mean of the moves' Q, and the others are each move's gap from that mean (dueling,
Wang et al. 2016). Two moves share one gap: Q(UP) = mean + gap, and Q(DOWN) = mean - gap.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from pgpong import policy
from pgpong.learners import replay
from pgpong.learners.replay import Transitions
from pgpong.loop import Run
from pgpong.network import Gradient
from pgpong.play import Batch, Rollout
from pgpong.settings import Settings
from pgpong.sparse import Floats

DEFAULTS = Settings(
    recipe="dqn", batch_doubles=0, learning_rate=1e-3, rate_halves=30_000, passes=4,
    self_play=0.0, average=0.0,
)  # fmt: skip
USES = (
    "minibatch", "passes", "replay", "target_every", "double", "lookahead", "epsilon",
    "explore_steps",
)  # fmt: skip
EXPECT = "Expect it to beat the computer by about 150,000 steps."
PREFERENCE = "Q"
SAMPLES = False


def check(settings: Settings) -> None:
    if not settings.rollout:
        raise ValueError("dqn learns during games, so --rollout must be at least 1.")
    if 0 < settings.replay < settings.games * settings.rollout:
        raise ValueError("--replay must hold a batch (--games × --rollout steps), or be 0.")


def output_count(settings: Settings) -> int:
    return policy.logit_count(len(settings.moves)) + 1


@cache
def dueling(outputs: int) -> Floats:
    """The (outputs, moves) matrix that turns the outputs into Q."""
    gaps = policy.preferences(np.eye(outputs - 1, dtype=np.float32))
    return np.vstack([gaps - gaps.mean(axis=1, keepdims=True), np.ones_like(gaps[0])])


def preferences(outputs: Floats) -> Floats:
    """Q, for each move."""
    q: Floats = outputs @ dueling(outputs.shape[-1])
    return q


def chances(outputs: Floats, settings: Settings, steps: int) -> Floats:
    """The best move, except for a random one with chance epsilon."""
    epsilon, moves = max(settings.epsilon, 1 - steps / settings.explore_steps), len(settings.moves)
    best = policy.best(policy.preferences(outputs[..., :-1]))
    mixed: Floats = epsilon / moves + (1 - epsilon) * (np.arange(moves) == best[..., None])
    return mixed


def value(outputs: Floats) -> Floats:
    best: Floats = preferences(outputs).max(axis=-1)
    return best


def transitions(rollout: Rollout, gamma: float, lookahead: int) -> Transitions:
    steps = len(rollout.rewards)
    reward, discount = np.zeros(steps, np.float32), np.ones(steps, np.float32)
    for k in range(min(lookahead, steps)):
        ahead, t = rollout.rewards[k:], slice(steps - k)
        reward[t] += discount[t] * ahead
        discount[t] *= gamma * (ahead == 0)  # Once the point is over, nothing that follows counts.
    later = np.minimum(np.arange(steps) + lookahead, steps)
    return Transitions(rollout.inputs[:-1], rollout.moves, reward, discount, rollout.inputs[later])


def gradients(run: Run, batch: Batch, rng: np.random.Generator) -> Iterator[Gradient]:
    settings, network = run.settings, run.network
    new = replay.join(
        [transitions(rollout, settings.gamma, settings.lookahead) for rollout in batch]
    )
    inputs, moves, reward, discount, later = replay.remember(run, new) if settings.replay else new

    target = network
    if settings.target_every:  # Aim at a copy that holds still for a while.
        if run.steps >= run.memory.get("target_expires", 0):
            run.memory["target"] = {name: w.copy() for name, w in network.weights.items()}
            run.memory["target_expires"] = run.steps + settings.target_every
        target = replace(network, weights=run.memory["target"])

    minibatch = settings.minibatch * settings.growth(run.steps)
    for _ in range(max(1, settings.passes * len(new.moves) // minibatch)):
        t = rng.integers(len(moves), size=minibatch)
        x, x_later = inputs[t].matrix(), later[t].matrix()
        q_later = preferences(target.forward(x_later)[1])
        next_moves = policy.best(
            preferences(network.forward(x_later)[1]) if settings.double else q_later
        )
        aim = reward[t] + discount[t] * policy.of_moves(q_later, next_moves)

        activations, outputs = network.forward(x)
        error = np.clip(aim - policy.of_moves(preferences(outputs), moves[t]), -1, 1)
        d_outputs = error[:, None] * dueling(outputs.shape[1]).T[moves[t]]
        yield network.backward(x, activations, d_outputs / len(t))
