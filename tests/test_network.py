"""The network and RMSProp against their textbook forms; each gradient against its objective."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import dense, dense_gradient, random_changes

from pgpong.frames import Encoding
from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.network import Network, random_weights, sigmoid
from pgpong.play import Rollout
from pgpong.returns import advantages, normalise, returns
from pgpong.rmsprop import RMSProp
from pgpong.settings import RECIPES

STEPS = 24


def in_float64(network):
    return Network(network.encoding, {name: w.astype(float) for name, w in network.weights.items()})


def assert_is_gradient(gradient, objective, weights, rng):
    """Centred differences, at a few weights of each layer."""
    full = dense_gradient(gradient, weights)
    for name, w in weights.items():
        assert np.abs(full[name]).max() > 1e-4
        for row in [*rng.choice(gradient[name][0], 6), np.abs(full[name]).sum(1).argmax()]:
            for column in range(w.shape[1]):
                sides = []
                for nudge in (1e-6, -1e-6):
                    w[row, column] += nudge
                    sides.append(objective())
                    w[row, column] -= nudge
                slope = (sides[0] - sides[1]) / 2e-6
                assert full[name][row, column] == pytest.approx(slope, rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("encoding", [Encoding(), Encoding(True, (2, 8))])
def test_forward_and_backward(encoding, seed):
    rng = np.random.default_rng(seed)
    network = in_float64(Network(encoding, random_weights(encoding.size, 5, 2, rng)))
    x, d_outputs = encoding.many(random_changes(rng, STEPS)), rng.normal(size=(STEPS, 2))
    hidden, outputs = network.forward(x)
    w1, w2 = network.weights.values()
    assert np.allclose(outputs, np.maximum(dense(x, encoding.size) @ w1, 0) @ w2)
    gradient = network.backward(x, hidden, d_outputs)
    assert_is_gradient(
        gradient, lambda: (network.forward(x)[1] * d_outputs).sum(), network.weights, rng
    )


def first_gradient(recipe, **settings):
    rng, learner = np.random.default_rng(0), LEARNERS[recipe]
    run = Run.start(replace(RECIPES[recipe], hidden=5, **settings), learner.OUTPUTS)
    run.network, run.steps = in_float64(run.network), STEPS
    rewards = rng.choice([-1.0, 0, 0, 0, 0, 1], STEPS)
    old_outputs = rng.normal(0, 0.5, (STEPS + 1, learner.OUTPUTS))
    game = Rollout(
        random_changes(rng, STEPS + 1), old_outputs, rng.integers(2, size=STEPS) * 1.0, rewards
    )
    x = run.network.encoding.many(game.changes)
    gradient = next(learner.gradients(run, [game], np.random.default_rng(1)))
    return game, lambda: run.network.forward(x)[1], gradient, run.network.weights, rng


def chance_of(went_up, logit):
    return np.where(went_up, 1 / (1 + np.exp(-logit)), 1 / (1 + np.exp(logit)))


def test_reinforce_climbs_log_probability_times_return():
    game, outputs, gradient, weights, rng = first_gradient("classic")
    weight = normalise(returns(game.rewards, 0.99))
    assert_is_gradient(
        gradient, lambda: np.log(chance_of(game.went_up, outputs()[:-1, 0])) @ weight, weights, rng
    )


@pytest.mark.parametrize("clip", [0.2, 0])
def test_actor_critic_climbs_the_clipped_objective(clip):
    game, outputs, gradient, weights, rng = first_gradient("fast", clip=clip, critic=2, lam=0.9)
    raw = advantages(game.rewards, game.outputs[:, 1], 0.99, 0.9)
    advantage, target = normalise(raw), raw + game.outputs[:-1, 1]

    def objective():
        logit, value = outputs()[:-1].T
        ratio = chance_of(game.went_up, logit) / chance_of(game.went_up, game.outputs[:-1, 0])
        clipped = np.clip(ratio, 1 - clip, 1 + clip) if clip else ratio
        return np.mean(np.minimum(ratio * advantage, clipped * advantage) - (target - value) ** 2)

    assert_is_gradient(gradient, objective, weights, rng)


def test_dqn_descends_the_huber_loss():
    game, outputs, gradient, weights, rng = first_gradient(
        "dqn", replay=0, lookahead=1, minibatch=40
    )
    t = np.random.default_rng(1).integers(STEPS, size=40)

    def q_values():
        gap, mean = outputs().T
        return np.stack([mean - gap, mean + gap], axis=1)

    target = game.rewards + 0.99 * (game.rewards == 0) * q_values()[1:].max(axis=1)

    def objective():
        error = np.abs(target[t] - q_values()[t, game.went_up[t].astype(int)])
        return -np.mean(np.where(error < 1, error**2 / 2, error - 0.5))

    assert_is_gradient(gradient, objective, weights, rng)


@pytest.mark.parametrize("seed", range(5))
def test_rmsprop_skipping_rows_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    weights = {"W": rng.normal(size=(30, 4))}
    expected, mean_square, optimiser = weights["W"].copy(), 0, RMSProp.start(weights)
    for _ in range(200):
        rows = np.flatnonzero(rng.random(30) < np.linspace(0.01, 0.9, 30))
        gradient = {"W": (rows, rng.normal(size=(len(rows), 4)))}
        optimiser.ascend(weights, gradient, rate=0.01, decay=0.9)
        g = dense_gradient(gradient, weights)["W"]
        mean_square = 0.9 * mean_square + 0.1 * g**2
        expected += 0.01 * g / (np.sqrt(mean_square) + 1e-5)
    assert np.allclose(weights["W"], expected, rtol=0, atol=1e-10)


def test_huge_logits_give_no_warning_and_no_nan():
    logits = np.array([-1000, 1000, -1000, 1000], np.float32)
    assert sigmoid(logits).tolist() == [0, 1, 0, 1]
    went_up, ones = np.array([0, 0, 1, 1], np.float32), np.ones(4, np.float32)
    for old in (logits, -logits):
        for advantage in (ones, -ones):
            gradient = LEARNERS["fast"].actor_gradient(logits, old, went_up, advantage, 0.2)
            assert np.isfinite(gradient).all()
