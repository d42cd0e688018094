"""Each exercise: what it is tried on, what is right, and what its classic mistakes would give.

The first case of each is small enough to work by hand, since it is shown to whoever gets it wrong.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pgpong import policy, returns
from pgpong.homework.colours import Picture, sample_frames
from pgpong.network import Weights
from pgpong.sparse import Floats

SIGN = "The sign is flipped. We climb the gradient, so check which way each difference goes."
NO_RESET = "There is no reset at a point's end: a reward reaches back into the point before it."
FIRST_ROW = 35  # Of those that `preprocess` keeps.

type Case = dict[str, Any]  # The arguments, in order.
type Mistakes = dict[str, Any]  # What to say, and a function that makes that mistake.


class Exercise(NamedTuple):
    right: Callable[..., Any]
    cases: list[Case]
    mistakes: Mistakes
    whole: str | None = None  # An argument that may well be an array of whole numbers.


def floats(*values: Any) -> Floats:
    return np.array(values, float)


def noise(seed: int, *shape: int) -> Floats:
    """With few digits, so that it can be shown."""
    return np.random.default_rng([seed, *shape]).normal(size=shape).round(2)


def preprocess() -> Exercise:
    def right(frame: Picture, top: int = FIRST_ROW, left: int = 0) -> Floats:
        court = frame[top : top + 160 : 2, left::2, 0]
        lit: Floats = (court != frame[12, 80, 0]).ravel()
        return lit

    def red(frame: Picture) -> Floats:
        return frame[FIRST_ROW:195:2, ::2, 0].ravel()

    def image(frame: Picture) -> Floats:
        return right(frame).reshape(80, 80)

    mistakes: Mistakes = {
        "The crop is a row out.": partial(right, top=FIRST_ROW - 1),
        "The crop is a column out.": partial(right, left=1),
        "It is still an image. The network takes one row of numbers.": image,
        "It goes column after column, not row after row.": lambda f: image(f).T.ravel(),
        "The things keep their colours. Each should be 1.": lambda f: red(f) * right(f),
        "It is the wrong way round: the background should be 0.": lambda f: ~right(f),
        "The background is left in.": lambda f: red(f) != 0,
        "The background has another colour just after a reset.": lambda f: red(f) != 144,
    }
    return Exercise(right, [{"frame": frame} for frame in sample_frames()], mistakes)


def _networks() -> list[Case]:
    tiny = {"W1": floats([1, -2, 2], [2, 1, -3]), "W2": floats([2], [3], [-1])}
    larger = {"W1": noise(0, 7, 5), "W2": noise(0, 5, 4)}
    return [
        {"model": tiny, "x": floats([1, 0], [1, 3])},
        {"model": larger, "x": noise(0, 6, 7)},
        {"model": larger, "x": noise(0, 1, 7)},  # In play there is one step at a time.
    ]


def forward() -> Exercise:
    def right(model: Weights, x: Floats) -> tuple[Floats, Floats]:
        hidden = np.maximum(x @ model["W1"], 0)
        return hidden, hidden @ model["W2"]

    def linear(model: Weights, x: Floats) -> tuple[Floats, Floats]:
        return x @ model["W1"], x @ model["W1"] @ model["W2"]

    def squashed(model: Weights, x: Floats, squash: Any) -> tuple[Floats, Floats]:
        hidden, outputs = right(model, x)
        return hidden, squash(outputs)

    mistakes: Mistakes = {
        "The ReLU is forgotten: a unit with a negative sum should be off.": linear,
        "The outputs should be logits. The sigmoid comes later.": partial(
            squashed, squash=policy.sigmoid
        ),
        "Only the hidden units have a ReLU. An output may be negative.": partial(
            squashed, squash=lambda outputs: np.maximum(outputs, 0)
        ),
        "The two results are the wrong way round.": lambda *given: right(*given)[::-1],
    }
    return Exercise(right, _networks(), mistakes)


def backward() -> Exercise:
    def right(model: Weights, x: Floats, hidden: Floats, d_outputs: Floats) -> Weights:
        d_hidden = (d_outputs @ model["W2"].T) * (hidden > 0)
        return {"W1": x.T @ d_hidden, "W2": hidden.T @ d_outputs}

    def unmasked(model: Weights, x: Floats, hidden: Floats, d_outputs: Floats) -> Weights:
        return right(model, x, hidden, d_outputs) | {"W1": x.T @ d_outputs @ model["W2"].T}

    cases = _networks()
    for case, d in zip(cases, [floats([1], [-2]), noise(1, 6, 4), noise(1, 1, 4)], strict=True):
        hidden, _ = forward().right(**case)
        case.update(hidden=hidden, d_outputs=d)
    mistakes: Mistakes = {
        "The ReLU mask is forgotten: a unit that was off passes no gradient back.": unmasked,
        SIGN: lambda model, x, hidden, d: right(model, x, hidden, -d),
        "It takes the mean over the steps, not the sum.": lambda model, x, hidden, d: right(
            model, x, hidden, d / len(x)
        ),
    }
    return Exercise(right, cases, mistakes)


REWARDS = [
    floats(0, 0, 1, 0, 0, -1),
    floats(-1, 0, 0, 1, 1, 0, -1, 0, 0),  # A rollout may begin and end anywhere in a point.
    floats(0, 0, 0),
    floats(*[0] * 63, 1),  # As long as one in training.
]


def discount() -> Exercise:
    right = returns.returns
    cases = [
        {"rewards": rewards, "gamma": gamma}
        for rewards, gamma in zip(REWARDS, [0.5, 0.9, 0.9, 0.99], strict=True)
    ]
    mistakes: Mistakes = {
        NO_RESET: lambda rewards, gamma: returns.discount(rewards, 0 * rewards, gamma),
        "It runs the wrong way: a reward is for the steps before it.": lambda rewards, gamma: right(
            rewards[::-1], gamma
        )[::-1],
        "The returns are in reverse order.": lambda rewards, gamma: right(rewards, gamma)[::-1],
        "It does not use the gamma that it is given.": lambda rewards, _: right(rewards, 0.99),
        "Gamma is left out.": lambda rewards, _: right(rewards, 1),
        SIGN: lambda rewards, gamma: right(-rewards, gamma),
    }
    return Exercise(right, cases, mistakes, whole="rewards")


def normalise() -> Exercise:
    def divided(x: Floats, spread: float) -> Floats:
        scaled: Floats = (x - x.mean()) / (spread + 1e-8)
        return scaled

    cases = [floats(0, 0, 0, 0, 5), 3 * noise(0, 12) - 2, floats(1, 1, 1, 1), floats(0, 0)]
    mistakes: Mistakes = {
        "The mean is not taken away.": lambda x: x / (x.std() + 1e-8),
        "It is not scaled.": lambda x: divided(x, 1),
        "It divides by the variance, not by its root.": lambda x: divided(x, x.var()),
        "The deviation is taken over n - 1 numbers, not n.": lambda x: divided(x, x.std(ddof=1)),
        "It divides by zero when all are equal.": lambda x: (x - x.mean()) / x.std(),
        SIGN: lambda x: returns.normalise(-x),
    }
    return Exercise(returns.normalise, [{"x": x} for x in cases], mistakes, whole="x")


def policy_gradient() -> Exercise:
    def right(went_up: Floats, chance_of_up: Floats, advantage: Floats) -> Floats:
        gradient: Floats = (went_up - chance_of_up) * advantage
        return gradient

    cases = [
        {
            "went_up": floats(1, 0, 1),
            "chance_of_up": floats(0.3, 0.3, 0.9),
            "advantage": floats(1, 2, -3),
        },
        {
            "went_up": floats(0, 0, 1, 0, 1, 1, 1, 0),
            "chance_of_up": policy.sigmoid(noise(0, 8)).round(2),
            "advantage": noise(1, 8),
        },
    ]
    mistakes: Mistakes = {
        SIGN: lambda up, chance, advantage: right(up, chance, -advantage),
        "The advantage is left out.": lambda up, chance, _: up - chance,
        "Every move is taken to be UP.": lambda up, *rest: right(np.ones_like(up), *rest),
    }
    return Exercise(right, cases, mistakes, whole="went_up")


def rmsprop() -> Exercise:
    def step(
        w: Floats, g: Floats, old: Floats, rate: float, size: Callable[[Floats, Floats], Floats]
    ) -> tuple[Floats, Floats]:
        new = 0.99 * old + 0.01 * g**2
        return w + rate * g / size(old, new), new

    def case(w: Floats, gradient: Floats, mean_square: Floats, rate: float) -> Case:
        return {"w": w, "gradient": gradient, "mean_square": mean_square, "rate": rate}

    right = partial(step, size=lambda old, new: np.sqrt(new) + 1e-5)
    cases = [
        case(floats([1, 1]), floats([10, -2]), floats([0, 4]), 0.1),
        case(floats([1, 1]), floats([2e-5, 0]), floats([1e-10, 0]), 1.0),  # Here EPSILON matters.
        case(noise(0, 4, 3), noise(1, 4, 3), abs(noise(2, 4, 3)), 0.3),
    ]
    mistakes: Mistakes = {
        SIGN: lambda w, g, old, rate: right(w, -g, old, rate),
        "The rate is left out.": lambda w, g, old, rate: right(w, g, old, 1),
        "The root is forgotten.": partial(step, size=lambda old, new: new + 1e-5),
        "EPSILON is forgotten.": partial(step, size=lambda old, new: np.sqrt(new)),
        "EPSILON is inside the root.": partial(step, size=lambda old, new: np.sqrt(new + 1e-5)),
        "The step uses the old mean square.": partial(step, size=lambda old, _: old**0.5 + 1e-5),
        "The two results are the wrong way round.": lambda *given: right(*given)[::-1],
    }
    return Exercise(right, cases, mistakes)


def advantages() -> Exercise:
    def leaky(
        rewards: Floats, values: Floats, gamma: float, lam: float, errors: bool, sums: bool
    ) -> Floats:
        """`errors` and `sums` say which of the two runs on past the end of a point."""
        td_errors = rewards + gamma * values[1:] * (errors | (rewards == 0)) - values[:-1]
        return returns.discount(td_errors, 0 * rewards if sums else rewards, gamma * lam)

    right = returns.advantages
    cases: list[Case] = [
        {"rewards": floats(0, 1, 0), "values": floats(0.25, 0.5, -1, 2), "gamma": 0.5, "lam": 0.5}
    ]
    cases += [
        {"rewards": rewards, "values": noise(0, len(rewards) + 1), "gamma": 0.9, "lam": lam}
        for rewards, lam in zip(REWARDS, [0.7, 1.0, 0.3, 0.95], strict=True)
    ]
    mistakes: Mistakes = {
        NO_RESET: partial(leaky, errors=True, sums=True),
        "The sum has no reset at a point's end.": partial(leaky, errors=False, sums=True),
        "The TD error has no reset at a point's end.": partial(leaky, errors=True, sums=False),
        "These are the TD errors alone. Each step also gets a share of the later ones.": (
            lambda rewards, values, gamma, lam: right(rewards, values, gamma, 0)
        ),
        "Lam is left out.": lambda rewards, values, gamma, lam: right(rewards, values, gamma, 1),
        SIGN: lambda *given: -right(*given),
    }
    return Exercise(right, cases, mistakes, whole="rewards")


def clip() -> Exercise:
    def right(ratio: Floats, advantage: Floats, limit: float) -> Floats:
        return np.where((ratio - 1) * np.sign(advantage) > limit, 0, ratio * advantage)

    def objective(ratio: Floats, advantage: Floats, limit: float) -> Floats:
        clipped = np.clip(ratio, 1 - limit, 1 + limit)
        return np.minimum(ratio * advantage, clipped * advantage)

    ratios = floats(0.5, 0.75, 0.9, 1.1, 1.25, 1.6)
    cases: list[Case] = [
        {"ratio": floats(1.1, 1.5, 1.5, 0.5), "advantage": floats(2, 2, -2, -2), "limit": 0.2}
    ]
    cases += [
        {"ratio": ratios, "advantage": np.full(6, advantage), "limit": limit}
        for advantage in (0.1, -3.0, 2.0, -0.1)
        for limit in (0.2, 0.3)
    ]
    mistakes: Mistakes = {
        "Nothing is clipped.": lambda ratio, advantage, limit: ratio * advantage,
        "It clips both ways. A ratio that went the wrong way still counts.": (
            lambda ratio, advantage, limit: ratio * advantage * (abs(ratio - 1) <= limit)
        ),
        "This is PPO's objective. We need its gradient.": objective,
        "The ratio is left out.": lambda ratio, *rest: right(ratio, *rest) / ratio,
        "A sign is flipped: it clips on the wrong side.": (
            lambda ratio, advantage, limit: -right(ratio, -advantage, limit)
        ),
        SIGN: lambda *given: -right(*given),
    }
    return Exercise(right, cases, mistakes)


EXERCISES = [
    preprocess,
    forward,
    backward,
    discount,
    normalise,
    policy_gradient,
    rmsprop,
    advantages,
    clip,
]
