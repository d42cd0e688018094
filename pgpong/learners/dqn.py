"""Deep Q-learning (Mnih et al. 2015): the `dqn` recipe.

The network learns Q, the return to expect from each move, and the agent takes the best. Each Q is
pulled towards its TD target: the rewards that came, plus the Q of where they led.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from pgpong import policy
from pgpong.learners import replay
from pgpong.learners.replay import Transitions
from pgpong.loop import Run
from pgpong.network import Gradient, Network
from pgpong.play import Batch, Rollout
from pgpong.settings import Settings
from pgpong.sparse import Floats, Indices, Inputs

DEFAULTS = Settings(
    recipe="dqn", batch_doubles=0, learning_rate=1e-3, rate_halves=30_000, passes=4,
    last_move=True, self_play=0.0, average=0.0,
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
    """The moves' advantages, and last the state's value."""
    return policy.logit_count(len(settings.moves)) + 1


def dueling(outputs: Floats) -> Floats:
    """Q is the state's value, plus how far each move is above the mean (Wang et al. 2016)."""
    advantages = policy.preferences(outputs[..., :-1])
    state_value = outputs[..., -1:]
    q: Floats = state_value + (advantages - advantages.mean(axis=-1, keepdims=True))
    return q


@cache
def dueling_matrix(outputs: int) -> Floats:
    """`dueling` is linear, so it is an (outputs, moves) matrix, whose transpose is the way back."""
    return dueling(np.eye(outputs, dtype=np.float32))


def preferences(outputs: Floats) -> Floats:
    """Q, for each move."""
    q: Floats = outputs @ dueling_matrix(outputs.shape[-1])
    return q


def q_values(network: Network, x: Inputs) -> Floats:
    _, outputs = network.forward(x)
    return preferences(outputs)


def chances(outputs: Floats, settings: Settings, steps: int) -> Floats:
    """Epsilon-greedy: the best move, except for a random one with chance epsilon."""
    epsilon = max(settings.epsilon, 1 - steps / settings.explore_steps)
    moves = len(settings.moves)
    best = policy.best(policy.preferences(outputs[..., :-1]))
    is_best = np.arange(moves) == best[..., None]
    mixed: Floats = epsilon / moves + (1 - epsilon) * is_best
    return mixed


def value(outputs: Floats) -> Floats:
    best: Floats = preferences(outputs).max(axis=-1)
    return best


def transitions(rollout: Rollout, gamma: float, lookahead: int) -> Transitions:
    """The n-step transitions of a rollout, where n is `lookahead`, or fewer near its end."""
    steps = len(rollout.rewards)
    reward = np.zeros(steps, np.float32)
    discount = np.ones(steps, np.float32)
    for k in range(min(lookahead, steps)):
        t = slice(steps - k)  # The steps that have another k steps after them.
        ahead = rollout.rewards[k:]  # For each of those, the reward k steps later.
        reward[t] += discount[t] * ahead
        discount[t] *= gamma * (ahead == 0)  # Once the point is over, nothing that follows counts.
    later = np.minimum(np.arange(steps) + lookahead, steps)
    return Transitions(rollout.inputs[:-1], rollout.moves, reward, discount, rollout.inputs[later])


def target_network(run: Run) -> Network:
    """A copy of the network, which holds still for `target_every` steps."""
    if not run.settings.target_every:
        return run.network
    if run.steps >= run.memory.get("target_expires", 0):
        run.memory["target"] = {name: w.copy() for name, w in run.network.weights.items()}
        run.memory["target_expires"] = run.steps + run.settings.target_every
    return replace(run.network, weights=run.memory["target"])


def td_targets(run: Run, target: Network, steps: Transitions, t: Indices) -> Floats:
    """What Q should have been at steps `t`: the rewards that came, and then an estimate."""
    x = steps.later[t].matrix()
    q_later = q_values(target, x)
    # In double Q-learning the network picks the move, and its target says what that is worth.
    q_to_pick_by = q_values(run.network, x) if run.settings.double else q_later
    best = policy.best(q_to_pick_by)
    targets: Floats = steps.reward[t] + steps.discount[t] * policy.of_moves(q_later, best)
    return targets


def gradients(run: Run, batch: Batch, rng: np.random.Generator) -> Iterator[Gradient]:
    settings, network = run.settings, run.network
    parts = [transitions(rollout, settings.gamma, settings.lookahead) for rollout in batch]
    new = replay.join(parts)
    steps = replay.remember(run, new) if settings.replay else new
    target = target_network(run)

    minibatch = settings.minibatch * settings.growth(run.steps)
    updates = max(1, settings.passes * len(new.moves) // minibatch)
    for _ in range(updates):
        t = rng.integers(len(steps.moves), size=minibatch)
        x, moves = steps.inputs[t].matrix(), steps.moves[t]
        td_target = td_targets(run, target, steps, t)

        activations, outputs = network.forward(x)
        td_error = td_target - policy.of_moves(preferences(outputs), moves)
        d_q = np.clip(td_error, -1, 1)  # Downhill on the Huber loss.
        d_outputs = d_q[:, None] * dueling_matrix(outputs.shape[1]).T[moves]
        yield network.backward(x, activations, d_outputs / minibatch)
