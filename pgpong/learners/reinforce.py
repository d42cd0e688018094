"""REINFORCE (Williams 1992), as in "Pong from Pixels" (Karpathy 2016): the `classic` recipe.

Treat each move that was made as the right answer, as supervised learning would, but scale its
gradient by the return that followed. Moves before a lost point are pushed the other way.
"""

from collections.abc import Iterator

import numpy as np

from pgpong import policy, returns
from pgpong.loop import Run
from pgpong.network import Gradient, Network, Weights
from pgpong.play import Batch
from pgpong.settings import Settings
from pgpong.sparse import Floats, Indices, Inputs, Rows

DEFAULTS = Settings(
    recipe="classic", moves=("up", "down"), games=10, rollout=0, batch_doubles=0, overlap=False,
    split=False, pools=(1,), offsets=(), hidden=200, mirror=False,
    gamma=0.99, learning_rate=1e-4, rate_halves=0, rms_decay=0.99,
    self_play=0.0, average=0.0,
)  # fmt: skip
USES: tuple[str, ...] = ()
EXPECT = "The 2016 algorithm is slow: expect to wait a night or more for wins."
PREFERENCE = "logit"
SAMPLES = True
CHUNK = 128  # Steps that are backpropagated at once.


def check(settings: Settings) -> None:
    """Any settings will do."""


def output_count(settings: Settings) -> int:
    return policy.logit_count(len(settings.moves))


def preferences(outputs: Floats) -> Floats:
    return policy.preferences(outputs)


def chances(outputs: Floats, settings: Settings, steps: int) -> Floats:
    return policy.chances(outputs)


def value(outputs: Floats) -> None:
    """It expects nothing."""


def policy_gradient(network: Network, x: Inputs, moves: Indices, advantage: Floats) -> Gradient:
    """Make each move more likely if things went well after it, and less likely if not."""
    activations, logits = network.forward(x)
    d_logits = policy.d_log_chance(policy.chances(logits), moves) * advantage[:, None]
    return network.backward(x, activations, d_logits)


def gradients(run: Run, batch: Batch, rng: np.random.Generator) -> Iterator[Gradient]:
    """One gradient, summed over every step of every game."""
    network = run.network
    total = {name: np.zeros_like(w) for name, w in network.weights.items()}
    for rollout in batch:
        earned = returns.returns(rollout.rewards, run.settings.gamma)
        advantage = returns.normalise(earned)
        for t in chunks(len(advantage)):
            x = rollout.inputs[t].matrix()
            gradient = policy_gradient(network, x, rollout.moves[t], advantage[t])
            add_to(total, gradient)
    yield {**total}


def chunks(steps: int) -> list[slice]:
    """Split a game up, for speed alone: the sum is the same, but few steps use few inputs."""
    return [slice(start, min(start + CHUNK, steps)) for start in range(0, steps, CHUNK)]


def add_to(total: Weights, gradient: Gradient) -> None:
    for name, part in gradient.items():
        if isinstance(part, Rows):
            total[name][part.rows] += part.values
        else:
            total[name] += part
