"""tutorial/any_game.py: its endings, its gradients, and that it learns."""

from contextlib import suppress
from itertools import islice

import any_game
import gymnasium as gym
import numpy as np
import pytest
from conftest import assert_is_gradient


@pytest.mark.parametrize("seed", range(5))
def test_a_lambda_of_one_gives_the_return_less_the_value_wherever_episodes_end(seed):
    rng = np.random.default_rng(seed)
    rewards, values, next_values = rng.normal(size=(3, 40))
    terminated, truncated = rng.random((2, 40)) < 0.2
    ended = terminated | truncated
    next_values[:-1] = np.where(ended[:-1], next_values[:-1], values[1:])

    def earned(t):
        if terminated[t]:
            return rewards[t]
        return rewards[t] + 0.9 * (next_values[t] if ended[t] or t == 39 else earned(t + 1))

    found = any_game.advantages(rewards, values, next_values, terminated, truncated, 0.9, 1)
    assert found == pytest.approx([earned(t) - values[t] for t in range(40)])


def test_a_time_limit_hands_on_the_last_observation_and_not_the_next_episodes_first(capsys):
    env, rng = gym.make("CartPole-v1", max_episode_steps=3), np.random.default_rng(0)
    steps = list(islice(any_game.play(env, any_game.new_network(5, 2, rng), rng), 6))
    x, _, _, x_next, terminated, truncated = map(np.array, zip(*steps, strict=True))
    assert (x_next[:-1] == x[1:]).all(axis=1).tolist() == [True, True, False, True, True]
    assert (terminated.any(), truncated.tolist()) == (False, [False, False, True] * 2)
    assert capsys.readouterr().out == "steps=3 score=3\nsteps=6 score=3\n"


def test_the_gradients_are_those_of_the_clipped_objective_and_the_squared_error():
    rng = np.random.default_rng(0)
    actor, critic = any_game.new_network(4, 3, rng), any_game.new_network(4, 1, rng)
    x, (advantage, targets) = rng.normal(size=(30, 4)), rng.normal(size=(2, 30))
    actions, old_chance = rng.integers(3, size=30), rng.uniform(0.2, 0.5, 30)

    def clipped():
        odds = np.exp(any_game.forward(actor, x)[1])
        ratio = odds[range(30), actions] / odds.sum(axis=1) / old_chance
        return np.minimum(ratio * advantage, ratio.clip(0.8, 1.2) * advantage).mean()

    def closeness():
        return -np.mean((targets - any_game.forward(critic, x)[1][:, 0]) ** 2) / 2

    gradient = any_game.actor_gradient(actor, x, np.eye(3)[actions], old_chance, advantage)
    assert_is_gradient(gradient, clipped, actor, rng)
    assert_is_gradient(any_game.critic_gradient(critic, x, targets), closeness, critic, rng)


def test_it_learns_cartpole(monkeypatch):
    scores = []

    def keep(line, flush):
        steps, score = (float(word.partition("=")[2]) for word in line.split())
        scores.append(score)
        if steps > 8000:
            raise KeyboardInterrupt

    monkeypatch.setattr(any_game, "print", keep, raising=False)
    with suppress(KeyboardInterrupt):
        any_game.main()
    assert np.mean(scores[:10]) < 40
    assert np.mean(scores[-10:]) > 150


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ("Pendulum-v1", "discrete actions"),
        ("FrozenLake-v1", "vector of observations"),
        ("CartPol-v1", "Did you mean: `CartPole`"),
        ("no_such_package:Game-v0", "no_such_package"),
    ],
)
def test_a_task_of_another_kind_is_refused_with_the_cause(env, cause):
    with pytest.raises(SystemExit, match=cause):
        any_game.main(env)
