"""Each exercise: what it is tried on, what is right, and what its classic mistakes would give."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pgpong import policy, returns
from pgpong.sparse import Floats

SIGN = "The sign is flipped. We climb the gradient, so check which way each difference goes."
NO_RESET = "There is no reset at a point's end: a reward reaches back into the point before it."
NO_MASK = "The ReLU mask is forgotten: a unit that was off passes no gradient back."


class Case(NamedTuple):
    arguments: tuple[Any, ...]
    right: Any
    mistakes: dict[str, Any] = {}  # noqa: RUF012  (What to say: what that mistake gives.)


def slopes(objective: Callable[[], float], w: Floats) -> Floats:
    """The gradient of `objective` at `w`, by centred finite differences."""
    result = np.zeros_like(w)
    for index in np.ndindex(w.shape):
        start, sides = w[index], []
        for nudge in (1e-6, -1e-6):
            w[index] = start + nudge
            sides.append(objective())
        w[index], result[index] = start, (sides[0] - sides[1]) / 2e-6
    return result


def preprocess(rng: np.random.Generator) -> Iterator[Case]:
    for background in ((144, 72, 17), (109, 118, 43)):  # In play, and just after a reset.
        frame = np.full((210, 160, 3), background, np.uint8)
        frame[24:34] = frame[194:] = frame[101:105, 60:62] = 236
        frame[60:76, 16:20], frame[140:156, 140:144] = (213, 130, 74), (92, 186, 92)
        lit = frame[..., 0] != background[0]
        right = lit[35:195:2, ::2]
        mistakes = {
            "The crop is a row out.": lit[34:194:2, ::2].ravel(),
            "It is still an image. The network takes one row of numbers.": right,
            "The things keep their colours. Each should be 1.": (
                frame[35:195:2, ::2, 0] * right
            ).ravel(),
            "The background is left in. Its colour changes after a reset.": np.ones(right.size),
        }
        yield Case((frame,), right.ravel(), mistakes)


def _network(rng: np.random.Generator) -> tuple[dict[str, Floats], Floats]:
    return {"W1": rng.normal(size=(7, 5)), "W2": rng.normal(size=(5, 2))}, rng.normal(size=(6, 7))


def _forward(model: dict[str, Floats], x: Floats) -> tuple[Floats, Floats]:
    hidden = np.maximum(x @ model["W1"], 0)
    return hidden, hidden @ model["W2"]


def forward(rng: np.random.Generator) -> Iterator[Case]:
    model, x = _network(rng)
    sums, (hidden, outputs) = x @ model["W1"], _forward(model, x)
    mistakes = {
        "The ReLU is forgotten: a unit with a negative sum should be off.": (
            sums,
            sums @ model["W2"],
        ),
        "The outputs should be logits. The sigmoid comes later.": (hidden, policy.sigmoid(outputs)),
        "The two results are the wrong way round.": (outputs, hidden),
    }
    yield Case((model, x), (hidden, outputs), mistakes)


def backward(rng: np.random.Generator) -> Iterator[Case]:
    (model, x), d_outputs = _network(rng), rng.normal(size=(6, 2))
    right = {
        name: slopes(lambda: float((_forward(model, x)[1] * d_outputs).sum()), w)
        for name, w in model.items()
    }
    mistakes = {
        NO_MASK: right | {"W1": x.T @ d_outputs @ model["W2"].T},
        SIGN: {name: -g for name, g in right.items()},
        "It takes the mean over the steps, not the sum.": {n: g / len(x) for n, g in right.items()},
    }
    yield Case((model, x, _forward(model, x)[0], d_outputs), right, mistakes)


REWARDS = np.array([0, 0, 0, 1, 0, 0, -1, 0, 1, 0, 0], float)


def discount(rng: np.random.Generator) -> Iterator[Case]:
    for gamma in (0.5, 0.9):
        right = returns.returns(REWARDS, gamma)
        mistakes = {
            NO_RESET: returns.discount(REWARDS, 0 * REWARDS, gamma),
            "It runs the wrong way: a reward is for the steps before it.": returns.returns(
                REWARDS[::-1], gamma
            )[::-1],
            SIGN: -right,
        }
        yield Case((REWARDS, gamma), right, mistakes)


def normalise(rng: np.random.Generator) -> Iterator[Case]:
    x = rng.normal(3, 2, 12)
    centred = x - x.mean()
    mistakes = {
        "The mean is not taken away.": x / x.std(),
        "It is not scaled.": centred,
        "It divides by the variance, not by its root.": centred / x.var(),
        SIGN: -returns.normalise(x),
    }
    yield Case((x,), returns.normalise(x), mistakes)
    yield Case(
        (np.ones(4),), np.zeros(4), {"It divides by zero when all are equal.": np.full(4, np.nan)}
    )


def policy_gradient(rng: np.random.Generator) -> Iterator[Case]:
    logits, advantage, went_up = rng.normal(size=8), rng.normal(size=8), np.arange(8.0) % 2
    right = slopes(
        lambda: float(np.log(policy.sigmoid((2 * went_up - 1) * logits)) @ advantage), logits
    )
    mistakes = {SIGN: -right, "The advantage is left out.": right / advantage}
    yield Case((went_up, policy.sigmoid(logits), advantage), right, mistakes)


def rmsprop(rng: np.random.Generator) -> Iterator[Case]:
    w, g = rng.normal(size=(2, 4, 3))
    g[0] *= 1e-5  # Small enough for it to matter where EPSILON stands.
    old = (g * rng.uniform(0.5, 2, g.shape)) ** 2
    new = 0.99 * old + 0.01 * g**2
    mistakes = {
        SIGN: (w - g / (np.sqrt(new) + 1e-5), new),
        "The root is forgotten.": (w + g / (new + 1e-5), new),
        "EPSILON is inside the root.": (w + g / np.sqrt(new + 1e-5), new),
        "The step uses the old mean square.": (w + g / (np.sqrt(old) + 1e-5), new),
    }
    yield Case((w, g, old, 1.0), (w + g / (np.sqrt(new) + 1e-5), new), mistakes)
    yield Case(
        (w, g, old, 0.0), (w, new), {"The rate is left out.": (w + g / (np.sqrt(new) + 1e-5), new)}
    )


def advantages(rng: np.random.Generator) -> Iterator[Case]:
    values, gamma, lam = rng.normal(size=len(REWARDS) + 1), 0.9, 0.7
    right, errors = (returns.advantages(REWARDS, values, gamma, x) for x in (lam, 0))
    leaky = REWARDS + gamma * values[1:] - values[:-1]
    mistakes = {
        NO_RESET: returns.discount(leaky, 0 * REWARDS, gamma * lam),
        "The sum has no reset at a point's end.": returns.discount(
            errors, 0 * REWARDS, gamma * lam
        ),
        "The TD error has no reset at a point's end.": returns.discount(
            leaky, REWARDS, gamma * lam
        ),
        "These are the TD errors alone. Each step also gets a share of the later ones.": errors,
        SIGN: -right,
    }
    yield Case((REWARDS, values, gamma, lam), right, mistakes)


def clip(rng: np.random.Generator) -> Iterator[Case]:
    ratio, advantage = np.tile([0.5, 0.75, 0.9, 1.1, 1.25, 1.6], 2), np.repeat([2.0, -3.0], 6)
    for limit in (0.2, 0.3):
        log_ratio, bounds = np.log(ratio), (1 - limit, 1 + limit)

        def objective(log_ratio: Floats = log_ratio, bounds: tuple[float, float] = bounds) -> float:
            now = np.exp(log_ratio)
            return float(np.minimum(now * advantage, np.clip(now, *bounds) * advantage).sum())

        right, whole = slopes(objective, log_ratio), ratio * advantage
        mistakes = {
            "Nothing is clipped.": whole,
            "It clips both ways. A ratio that went the wrong way still counts.": whole
            * (np.abs(ratio - 1) <= limit),
            "This is PPO's objective. We need its gradient.": np.minimum(
                whole, np.clip(ratio, *bounds) * advantage
            ),
            "The ratio is left out.": right / ratio,
            "A sign is flipped: it clips on the wrong side.": whole
            * ((1 - ratio) * np.sign(advantage) <= limit),
            SIGN: -right,
        }
        yield Case((ratio, advantage, limit), right, mistakes)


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
