"""The 2016 loop stated plainly: one process, Gymnasium's RGB frames, dense float64 maths.

It plays one batch of ten games, updates once, and prints its steps per second.
"""

import time

import ale_py
import gymnasium as gym
import numpy as np


def play_and_backpropagate(env, w1, w2, rng):
    frame, _ = env.reset()
    before, over, record = None, False, []
    while not over:
        red = frame[35:195:2, ::2, 0]
        now = ((red != 144) & (red != 109)).astype(float).ravel()
        x, before = now - (now if before is None else before), now
        hidden = np.maximum(w1 @ x, 0)
        p = 1 / (1 + np.exp(-w2 @ hidden))
        up = rng.random() < p
        frame, reward, terminated, truncated, _ = env.step(2 if up else 3)
        record.append((x, hidden, up - p, reward))
        over = terminated or truncated

    xs, hiddens, errors, rewards = map(np.array, zip(*record, strict=True))
    returns = rewards.copy()
    for t in reversed(range(len(rewards) - 1)):
        returns[t] = rewards[t] or 0.99 * returns[t + 1]
    d_logits = errors * (returns - returns.mean()) / returns.std()
    d_hidden = np.outer(d_logits, w2) * (hiddens > 0)
    return len(record), d_hidden.T @ xs, hiddens.T @ d_logits


def main():
    gym.register_envs(ale_py)
    env, rng = gym.make("ALE/Pong-v5"), np.random.default_rng(0)
    env.reset(seed=0)
    weights = [rng.normal(size=(200, 6400)) / 80, rng.normal(size=200) / 200**0.5]
    mean_squares = [np.zeros_like(w) for w in weights]

    start = time.perf_counter()
    games = [play_and_backpropagate(env, *weights, rng) for _ in range(10)]
    steps, *gradients = map(sum, zip(*games, strict=True))
    for w, g, mean_square in zip(weights, gradients, mean_squares, strict=True):
        mean_square += 0.01 * (g**2 - mean_square)
        w += 1e-4 * g / (np.sqrt(mean_square) + 1e-5)
    print(steps / (time.perf_counter() - start))


if __name__ == "__main__":
    main()
