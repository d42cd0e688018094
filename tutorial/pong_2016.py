"""Pong from pixels by policy gradients: the 2016 algorithm, after Andrej Karpathy's post."""

import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np

ENV, MOVES = "ALE/Pong-v5", (2, 3)  # Gymnasium's numbers for UP and DOWN.
HIDDEN, GAMES = 200, 10  # Hidden units, and games played for each update of the weights.
GAMMA = 0.99  # What a reward is worth for each step that it is away.
RATE, DECAY, EPSILON = 1e-4, 0.99, 1e-5  # RMSProp's step, its memory, and its guard against 0.
SAVE = Path("save.p")


def preprocess(frame):
    """From a (210, 160, 3) frame to 80 × 80 pixels in a row: 1 where something is drawn."""
    court = frame[35:195:2, ::2, 0]  # No score, no walls, and every second pixel.
    return (court != frame[12, 80, 0]).ravel().astype(np.float32)  # That pixel is background.


def forward(model, x):
    hidden = np.maximum(x @ model["W1"], 0)  # ReLU: a unit with a negative sum is off.
    return hidden, hidden @ model["W2"]


def sigmoid(logit):
    return 0.5 + 0.5 * np.tanh(0.5 * logit)  # 1 / (1 + exp(-logit)), but it cannot overflow.


def discount(rewards, gamma):
    """Each step's return: the reward that followed it, worth less the longer it took."""
    returns, total = np.zeros(len(rewards), np.float32), 0
    for t in reversed(range(len(rewards))):
        later = total if rewards[t] == 0 else 0  # Particular to Pong: a reward ends a point.
        returns[t] = total = rewards[t] + gamma * later
    return returns


def normalise(x):
    return (x - x.mean()) / (x.std() + 1e-8)


def backward(model, x, hidden, d_outputs):
    """Turn a gradient at the outputs into the gradient at the weights, by the chain rule."""
    d_hidden = (d_outputs @ model["W2"].T) * (hidden > 0)
    return {"W1": x.T @ d_hidden, "W2": hidden.T @ d_outputs}


def rmsprop(w, gradient, mean_square, rate):
    """Climb the gradient, with each weight's step divided by its usual gradient size."""
    mean_square = DECAY * mean_square + (1 - DECAY) * gradient**2
    return w + rate * gradient / (np.sqrt(mean_square) + EPSILON), mean_square


def play(env, model, rng):
    """Play one game. Return, for each step, the input, whether it went up, and the reward."""
    now = before = preprocess(env.reset()[0])
    steps, over, cut_short = [], False, False
    while not (over or cut_short):
        x = now - before  # One frame does not show which way the ball is going.
        went_up = rng.random() < sigmoid(forward(model, x)[1][0])
        frame, reward, over, cut_short, _ = env.step(MOVES[0 if went_up else 1])
        steps.append((x, went_up, reward))
        now, before = preprocess(frame), now
    return [np.array(column, np.float32) for column in zip(*steps, strict=True)]


def learn(model, mean_square, games):
    """Make each move more likely if things went well after it, and less likely if not."""
    total = {"W1": 0, "W2": 0}
    for x, went_up, rewards in games:
        advantage = normalise(discount(rewards, GAMMA))
        hidden, logits = forward(model, x)
        d_logits = (went_up - sigmoid(logits[:, 0])) * advantage  # The policy gradient.
        for name, gradient in backward(model, x, hidden, d_logits[:, None]).items():
            total[name] += gradient
    for name, w in model.items():
        model[name], mean_square[name] = rmsprop(w, total[name], mean_square[name], RATE)


def main():
    env, rng = gym.make(f"ale_py:{ENV}"), np.random.default_rng()
    shapes = {"W1": (80 * 80, HIDDEN), "W2": (HIDDEN, 1)}
    model = {name: rng.standard_normal(s, np.float32) / s[0] ** 0.5 for name, s in shapes.items()}
    run = {"model": model, "mean_square": {"W1": 0, "W2": 0}, "steps": 0, "env": ENV}
    run = pickle.loads(SAVE.read_bytes()) if SAVE.exists() else run  # Open only your own pickles.
    while True:
        SAVE.with_suffix(".tmp").write_bytes(pickle.dumps(run))
        SAVE.with_suffix(".tmp").replace(SAVE)  # Ctrl-C cannot leave half a file.
        games = []
        for _ in range(GAMES):
            games.append(play(env, run["model"], rng))
            run["steps"] += len(rewards := games[-1][2])
            print(f"steps={run['steps']} score={rewards.sum():.0f}", flush=True)
        learn(run["model"], run["mean_square"], games)


if __name__ == "__main__":
    main()
