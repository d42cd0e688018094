"""The actor-critic of pong_fast.py, for other Gymnasium tasks.

A task must have a vector of observations, and discrete actions.

    python tutorial/any_game.py              # CartPole-v1
    python tutorial/any_game.py Acrobot-v1

It trains until you press Ctrl-C. docs/12-beyond-pong.md says what had to change, and why.
"""

import argparse
from contextlib import suppress
from itertools import count, islice

import gymnasium as gym
import numpy as np

HIDDEN = 64  # Hidden units, in each of the two networks.
BATCH = 256  # Steps to play between spells of learning.
MINIBATCH = 64  # Steps to an update.
PASSES = 8  # Times that each step is learned from.
GAMMA = 0.99  # What a reward is worth for each step that it is away.
LAM = 0.95  # 1 trusts the rewards that came, and 0 the critic.
CLIP = 0.2  # How far an action's chance may shift in one batch.
REWARD_SCALE = 0.1  # Keeps the returns within the critic's easy reach.
RATE = 4e-3  # The size of a weight's usual step, at first.
HALVES = 5000  # Steps until that has halved.
DECAY = 0.99  # How slowly RMSProp's mean square forgets.
EPSILON = 1e-5  # Keeps RMSProp from dividing by 0.


def new_network(inputs, outputs, rng):
    """W2 starts small, so that at first every action is about as likely as any other."""
    return {
        "W1": rng.standard_normal((inputs, HIDDEN)) / np.sqrt(inputs),
        "W2": rng.standard_normal((HIDDEN, outputs)) / HIDDEN,
    }


def forward(network, x):
    hidden = np.maximum(x @ network["W1"], 0)  # (steps, HIDDEN)
    return hidden, hidden @ network["W2"]


def backward(network, x, hidden, d_outputs):
    d_hidden = (d_outputs @ network["W2"].T) * (hidden > 0)
    return {"W1": x.T @ d_hidden, "W2": hidden.T @ d_outputs}


def rmsprop(network, mean_square, gradient, rate):
    """Climb the gradient, with each weight's step divided by its usual gradient size."""
    for name, g in gradient.items():
        mean_square[name] = DECAY * mean_square[name] + (1 - DECAY) * g**2
        network[name] += rate * g / (np.sqrt(mean_square[name]) + EPSILON)


def softmax(logits):
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def encode(observation):
    """One more input, which is always 1. Its weights are the hidden units' biases."""
    return np.array([*observation, 1.0])


def play(env, actor, rng):
    """Play for ever, and yield what happened at each step."""
    first_action = env.action_space.start  # Nearly always 0.
    steps = 0
    while True:
        observation, _ = env.reset(seed=int(rng.integers(2**31)))
        x = encode(observation)
        score = 0
        over = False
        while not over:
            _, logits = forward(actor, x)
            action = rng.choice(len(logits), p=softmax(logits))
            observation, reward, terminated, truncated, _ = env.step(first_action + action)
            x_next = encode(observation)
            steps += 1
            score += reward
            over = terminated or truncated
            if over:
                print(f"steps={steps} score={score:g}", flush=True)
            yield x, action, reward, x_next, terminated, truncated
            x = x_next


def advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    """How much better than the critic expected things went after each step."""
    result = np.zeros(len(rewards))
    total = 0
    for t in reversed(range(len(rewards))):
        # Nothing follows a real ending. After a time limit, the task itself would have gone on.
        future = 0 if terminated[t] else next_values[t]
        td_error = rewards[t] + gamma * future - values[t]
        if terminated[t] or truncated[t]:  # Either way, the next step is another episode's.
            total = 0
        total = td_error + gamma * lam * total
        result[t] = total
    return result


def normalise(x):
    return (x - x.mean()) / (x.std() + 1e-8)


def value(critic, x):
    _, outputs = forward(critic, x)
    return outputs[:, 0]


def actor_gradient(actor, x, taken, old_chance, advantage):
    """The policy gradient, with PPO's clip. `taken` has a 1 for each action that was taken."""
    hidden, logits = forward(actor, x)
    chances = softmax(logits)  # (steps, actions)
    ratio = (chances * taken).sum(axis=1) / old_chance
    far_enough = (ratio - 1) * np.sign(advantage) > CLIP
    push = np.where(far_enough, 0, ratio * advantage)
    d_logits = (taken - chances) * push[:, None]
    return backward(actor, x, hidden, d_logits / len(x))


def critic_gradient(critic, x, targets):
    """Downhill on the squared error of the values."""
    hidden, values = forward(critic, x)  # values is (steps, 1)
    d_values = targets[:, None] - values
    return backward(critic, x, hidden, d_values / len(x))


def gradients(actor, critic, batch, rng):
    """For each minibatch, yield the actor's gradient and the critic's."""
    x, actions, rewards, x_next, terminated, truncated = map(np.array, zip(*batch, strict=True))
    values = value(critic, x)
    next_values = value(critic, x_next)
    rewards = REWARD_SCALE * rewards
    advantage = advantages(rewards, values, next_values, terminated, truncated, GAMMA, LAM)
    targets = values + advantage  # What the critic should have said.
    advantage = normalise(advantage)

    _, logits = forward(actor, x)
    taken = np.eye(logits.shape[1])[actions]  # (steps, actions)
    old_chance = (softmax(logits) * taken).sum(axis=1)

    for _ in range(PASSES):
        for t in rng.permutation(BATCH).reshape(-1, MINIBATCH):
            d_actor = actor_gradient(actor, x[t], taken[t], old_chance[t], advantage[t])
            d_critic = critic_gradient(critic, x[t], targets[t])
            yield d_actor, d_critic


def make(env_id):
    try:
        env = gym.make(env_id)
    except (gym.error.Error, ImportError) as error:
        raise SystemExit(f"Cannot make {env_id}: {error}") from None
    actions, observations = env.action_space, env.observation_space
    if not isinstance(actions, gym.spaces.Discrete):
        raise SystemExit(f"{env_id} has no discrete actions, but {actions}.")
    if not isinstance(observations, gym.spaces.Box) or len(observations.shape) != 1:
        raise SystemExit(f"{env_id} has no vector of observations, but {observations}.")
    return env


def main(env_id="CartPole-v1", seed=0):
    env = make(env_id)
    rng = np.random.default_rng(seed)
    inputs = env.observation_space.shape[0] + 1
    actor = new_network(inputs, env.action_space.n, rng)
    critic = new_network(inputs, 1, rng)
    actor_mean_square = dict.fromkeys(actor, 0)
    critic_mean_square = dict.fromkeys(critic, 0)

    game = play(env, actor, rng)
    for steps in count(BATCH, BATCH):
        batch = list(islice(game, BATCH))
        rate = RATE / np.sqrt(1 + 3 * steps / HALVES)
        for d_actor, d_critic in gradients(actor, critic, batch, rng):
            rmsprop(actor, actor_mean_square, d_actor, rate)
            rmsprop(critic, critic_mean_square, d_critic, rate)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Learn a Gymnasium task, until Ctrl-C.")
    parser.add_argument("env", nargs="?", default="CartPole-v1", help="an environment's id")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with suppress(KeyboardInterrupt):
        main(arguments.env, arguments.seed)
