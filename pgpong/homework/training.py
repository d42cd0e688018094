"""`check --train`: the `fast` recipe, with a student's functions in place of the lesson's."""

from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Any
from unittest.mock import patch

import numpy as np

from pgpong import frames, policy, returns
from pgpong.homework.colours import in_colour
from pgpong.homework.running import Answers
from pgpong.learners import actor_critic
from pgpong.network import Gradient, Network, Weights
from pgpong.options.checks import choose_settings
from pgpong.options.numbers import Where
from pgpong.rmsprop import RMSProp
from pgpong.sparse import Floats, Indices, Inputs, Rows
from pgpong.storage.folder import RunFolder
from pgpong.storage.saving import claiming
from pgpong.system.errors import PgpongError, users_code
from pgpong.system.output import say
from pgpong.training.train import train

SETTINGS: dict[str, Any] = {
    "rms_decay": 0.99,  # The homework's DECAY.
    "self_play": 0,  # An opponent would be shown mirrored frames, which were never marked.
}


def train_with(answers: Answers, out: Where, steps: int) -> None:
    """Carry on with the run in `out` if it was stopped short of `steps`, or else start anew."""
    folder = RunFolder(out)
    if folder.files() and not _is_unfinished(folder, steps):
        with claiming(folder) as saver:
            if old := saver.set_aside():
                say(f"The old run is now in {folder.path / old.name}.")
    with ExitStack() as stack:
        for swap in _swaps(answers):
            stack.enter_context(patch.object(*swap))
        train(out=out, steps=steps, workers=0, **SETTINGS)


def _is_unfinished(folder: RunFolder, steps: int) -> bool:
    with suppress(PgpongError):  # One that cannot be read is set aside too.
        saved = folder.read()
        is_homework = saved["settings"] == asdict(choose_settings(SETTINGS))
        return bool(is_homework and saved["steps"] < steps)
    return False


def _swaps(answers: Answers) -> list[tuple[object, str, object]]:
    """Their functions are dense. Each is handed only the rows that are in use, and cannot tell."""

    def call(name: str, *arguments: Any) -> Any:
        with users_code():
            return answers[name](*arguments)

    def floats(result: Any) -> Floats:
        """Marking takes lists and any type of number, so training must too."""
        return np.array(result, np.float32)

    def court(screen: frames.Screen) -> frames.Court:
        lit = floats(call("preprocess", in_colour(screen))) > 0.5
        return lit.reshape(frames.SIDE, frames.SIDE)

    def model(network: Network, x: Inputs) -> Weights:
        return network.weights | {"W1": network.weights["W1"][x.columns]}

    def forward(network: Network, x: Inputs) -> tuple[Floats, Floats]:
        hidden, outputs = map(floats, call("forward", model(network, x), np.atleast_2d(x.values)))
        return hidden, outputs.reshape(*x.values.shape[:-1], -1)

    def backward(network: Network, x: Inputs, hidden: Floats, d_outputs: Floats) -> Gradient:
        gradient = call("backward", model(network, x), x.values, hidden, d_outputs)
        return {"W1": Rows(x.columns, floats(gradient["W1"])), "W2": floats(gradient["W2"])}

    def normalise(x: Floats) -> Floats:
        return floats(call("normalise", x))

    lessons_advantages = returns.advantages

    def advantages(rewards: Floats, values: Floats, gamma: float, lam: float) -> Floats:
        """An advantage is the discounted rewards, plus a correction from the critic's values."""
        if lam == 0:  # Only a measure of the run's health asks for this.
            return lessons_advantages(rewards, values, gamma, lam)
        whole = floats(call("advantages", rewards, values, gamma, lam))
        correction = whole - returns.returns(rewards, gamma * lam)
        return floats(call("discount", rewards, gamma * lam) + correction)

    def clipped_gradient(
        logits: Floats, moves: Indices, old_chance: Floats, advantage: Floats, clip: float
    ) -> Floats:
        chances = policy.chances(logits)
        ratio = policy.of_moves(chances, moves) / (old_chance + 1e-8)
        weight = floats(call("clip", ratio, advantage, clip))
        # A softmax's gradient has the sigmoid's form at each of its logits.
        columns = [
            floats(call("policy_gradient", floats(moves == move), chance, weight))
            for move, chance in enumerate(chances.T)
        ]
        return np.column_stack(columns)

    def ascend(
        optimiser: RMSProp, weights: Weights, gradient: Gradient, rate: float, decay: float
    ) -> None:
        optimiser.updates += 1
        for name, part in gradient.items():
            rows, g = part if isinstance(part, Rows) else (slice(None), part)
            w, mean_square = weights[name], optimiser.mean_square[name]
            missed = optimiser.updates - 1 - optimiser.last_seen[name][rows]
            optimiser.last_seen[name][rows] = optimiser.updates
            decayed = mean_square[rows] * floats(decay**missed)[:, None]
            w[rows], mean_square[rows] = call("rmsprop", w[rows], g, decayed, rate)

    return [
        (frames, "court", court),
        (Network, "forward", forward),
        (Network, "backward", backward),
        (returns, "normalise", normalise),
        (returns, "advantages", advantages),
        (actor_critic, "clipped_gradient", clipped_gradient),
        (RMSProp, "ascend", ascend),
    ]
