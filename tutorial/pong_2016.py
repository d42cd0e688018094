"""Pong from pixels by policy gradients: the 2016 algorithm, after Andrej Karpathy's post."""

import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np

ENV = "ALE/Pong-v5"
UP, DOWN = 2, 3  # Gymnasium's numbers for the two moves.
PIXELS = 80 * 80  # Inputs.
HIDDEN = 200  # Hidden units.
GAMES = 10  # Games played for each update of the weights.
GAMMA = 0.99  # What a reward is worth for each step that it is away.
RATE = 1e-4  # The learning rate: the size of a weight's usual step.
DECAY = 0.99  # How slowly RMSProp forgets old gradients.
EPSILON = 1e-5  # Keeps RMSProp from dividing by 0.
SAVE = Path("save.p")


def preprocess(frame):
    """From a (210, 160, 3) frame to 80 × 80 pixels in a row: 1 where something is drawn."""
    court = frame[35:195:2, ::2, 0]  # No score, no walls, every second pixel, and only the red.
    background = frame[12, 80, 0]  # Nothing is ever drawn between the two scores.
    return (court != background).ravel().astype(np.float32)


def forward(model, x):
    """From inputs (steps, pixels) to the hidden units and the outputs."""
    hidden = np.maximum(x @ model["W1"], 0)  # (steps, hidden) ReLU: a negative sum becomes 0.
    outputs = hidden @ model["W2"]  # (steps, 1) The logit of going up.
    return hidden, outputs


def sigmoid(logit):
    """1 / (1 + exp(-logit)), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logit)


def backward(model, x, hidden, d_outputs):
    """Turn a gradient at the outputs into the gradient at the weights, by the chain rule."""
    d_w2 = hidden.T @ d_outputs  # (hidden, 1)
    d_hidden = d_outputs @ model["W2"].T  # (steps, hidden)
    d_sums = d_hidden * (hidden > 0)  # A unit that was off passes nothing back.
    d_w1 = x.T @ d_sums  # (pixels, hidden)
    return {"W1": d_w1, "W2": d_w2}


def discount(rewards, gamma):
    """Each step's return: the reward that followed it, worth less the longer it took."""
    returns = np.zeros(len(rewards), np.float32)
    total = 0
    for t in reversed(range(len(rewards))):
        later = total if rewards[t] == 0 else 0  # Particular to Pong: a reward ends a rally.
        total = rewards[t] + gamma * later
        returns[t] = total
    return returns


def normalise(x):
    """Shift to a mean of 0, and scale to a standard deviation of 1."""
    return (x - x.mean()) / (x.std() + 1e-8)


def rmsprop(w, gradient, mean_square, rate):
    """Climb the gradient, with each weight's step divided by its usual gradient size."""
    mean_square = DECAY * mean_square + (1 - DECAY) * gradient**2
    return w + rate * gradient / (np.sqrt(mean_square) + EPSILON), mean_square


def play(env, model, rng):
    """Play one game. Return, for each step, the input, whether it went up, and the reward."""
    frame, _ = env.reset()
    now = before = preprocess(frame)
    inputs, ups, rewards = [], [], []
    terminated = truncated = False
    while not (terminated or truncated):
        x = now - before  # One frame does not show which way the ball is going.
        _, logit = forward(model, x)
        went_up = rng.random() < sigmoid(logit.item())  # Toss a weighted coin.
        frame, reward, terminated, truncated, _ = env.step(UP if went_up else DOWN)
        inputs.append(x)
        ups.append(went_up)
        rewards.append(reward)
        before, now = now, preprocess(frame)
    return np.array(inputs), np.array(ups, np.float32), np.array(rewards, np.float32)


def learn(model, mean_square, games):
    """Make each move more likely if things went well after it, and less likely if not."""
    total = {"W1": 0, "W2": 0}
    for x, went_up, rewards in games:
        advantage = normalise(discount(rewards, GAMMA))  # (steps,)
        hidden, logits = forward(model, x)
        chance_of_up = sigmoid(logits[:, 0])  # (steps,)
        d_logits = (went_up - chance_of_up) * advantage  # The policy gradient.
        gradient = backward(model, x, hidden, d_logits[:, None])
        for name in total:
            total[name] += gradient[name]
    for name, w in model.items():
        model[name], mean_square[name] = rmsprop(w, total[name], mean_square[name], RATE)


def start(rng):
    """The saved run if there is one, or else a new one with small random weights."""
    if SAVE.exists():
        return pickle.loads(SAVE.read_bytes())  # A pickle can run code: open only your own.
    w1 = rng.standard_normal((PIXELS, HIDDEN), np.float32) / PIXELS**0.5
    w2 = rng.standard_normal((HIDDEN, 1), np.float32) / HIDDEN**0.5
    model = {"W1": w1, "W2": w2}
    return {"model": model, "mean_square": {"W1": 0, "W2": 0}, "steps": 0, "env": ENV}


def save(run):
    """Write, then rename, so that Ctrl-C cannot leave half a file."""
    draft = SAVE.with_suffix(".tmp")
    draft.write_bytes(pickle.dumps(run))
    draft.replace(SAVE)


def main():
    env = gym.make(f"ale_py:{ENV}")
    rng = np.random.default_rng()
    run = start(rng)
    while True:
        save(run)
        games = []
        for _ in range(GAMES):
            x, went_up, rewards = play(env, run["model"], rng)
            games.append((x, went_up, rewards))
            run["steps"] += len(rewards)
            print(f"steps={run['steps']} score={rewards.sum():.0f}", flush=True)
        learn(run["model"], run["mean_square"], games)


if __name__ == "__main__":
    main()
