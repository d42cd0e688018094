"""`check --train`: the `fast` recipe, with a student's functions in place of the lesson's."""

from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np

from pgpong import frames, policy, returns
from pgpong.homework.marking import Answers
from pgpong.learners import actor_critic
from pgpong.network import Gradient, Network, Weights
from pgpong.options.numbers import Where, Whole
from pgpong.rmsprop import RMSProp
from pgpong.sparse import Floats, Indices, Inputs, Rows
from pgpong.training.train import train


def train_with(answers: Answers, out: Where, steps: Whole) -> None:
    """Their functions are dense. Each is handed only the rows that are in use, and cannot tell."""

    def call(name: str, *arguments: Any) -> Floats:
        return np.asarray(answers[name](*arguments), np.float32)

    def court(screen: frames.Screen) -> frames.Court:
        frame = np.broadcast_to(screen[..., None], (*screen.shape, 3))
        return call("preprocess", frame).reshape(80, 80) > 0

    def model(network: Network, x: Inputs) -> Weights:
        return network.weights | {"W1": network.weights["W1"][x.columns]}

    def forward(network: Network, x: Inputs) -> tuple[Floats, Floats]:
        hidden, outputs = answers["forward"](model(network, x), np.atleast_2d(x.values))
        return hidden, np.asarray(outputs, np.float32).reshape(*x.values.shape[:-1], -1)

    def backward(network: Network, x: Inputs, hidden: Floats, d_outputs: Floats) -> Gradient:
        gradient = answers["backward"](model(network, x), x.values, hidden, d_outputs)
        return {"W1": Rows(x.columns, gradient["W1"]), "W2": gradient["W2"]}

    def clipped_gradient(
        logits: Floats, moves: Indices, old: Floats, advantage: Floats, clip: float
    ) -> Floats:
        chances = policy.chances(logits)
        weight = call("clip", policy.of_moves(chances, moves) / (old + 1e-8), advantage, clip)
        # A softmax's gradient has the sigmoid's form at each of its logits.
        columns = [(1.0 * (moves == move), chance) for move, chance in enumerate(chances.T)]
        return np.column_stack([call("policy_gradient", *column, weight) for column in columns])

    def ascend(
        optimiser: RMSProp,
        weights: Weights,
        gradient: Gradient,
        rate: float,
        decay: float,
    ) -> None:
        optimiser.updates += 1
        for name, part in gradient.items():
            rows, g = part if isinstance(part, Rows) else (slice(None), part)
            missed = optimiser.updates - 1 - optimiser.last_seen[name][rows]
            optimiser.last_seen[name][rows] = optimiser.updates
            square = optimiser.mean_square[name][rows] * (decay**missed).astype(np.float32)[:, None]
            weights[name][rows], optimiser.mean_square[name][rows] = answers["rmsprop"](
                weights[name][rows], g, square, rate
            )

    swaps: list[tuple[object, str, object]] = [
        (frames, "court", court),
        (Network, "forward", forward),
        (Network, "backward", backward),
        (returns, "normalise", lambda x: call("normalise", x)),
        (
            returns,
            "advantages",
            lambda rewards, values, gamma, lam: call("advantages", rewards, values, gamma, lam),
        ),
        (actor_critic, "clipped_gradient", clipped_gradient),
        (RMSProp, "ascend", ascend),
    ]
    with ExitStack() as stack:
        for swap in swaps:
            stack.enter_context(patch.object(*swap))
        train(out=out, steps=steps, workers=0, fresh=True, rms_decay=0.99)
