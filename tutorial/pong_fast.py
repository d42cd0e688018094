"""Pong from pixels in a minute: pong_2016.py with offsets, a critic and PPO's updates."""

import math
import pickle
from itertools import combinations
from pathlib import Path

import gymnasium as gym
import numpy as np

ENV = "ALE/Pong-v5"
MOVES = {"up": 2, "down": 3, "stay": 0}  # With Gymnasium's number for each.
POOLS = (8, 16)  # The size of a cell, in each grid of places.
CELLS = (1, 2, 4, 8)  # The same for offsets. Fine grids see near, and coarse ones far.
REACH = 8  # Cells each way from the middle, in a grid of offsets.
HIDDEN = 128  # Hidden units.
BATCH = 512  # Steps played before learning from them.
MINIBATCH = 128  # Steps for each update of the weights.
PASSES = 2  # Times that each step is learned from.
GAMMA = 0.99  # What a reward is worth for each step that it is away.
LAM = 0.87  # 1 trusts only the rewards that came, and 0 only the critic.
CRITIC = 4  # How much the critic's error counts, beside the policy gradient.
CLIP = 0.25  # How far a move's chance may shift, as a share of what it was.
RATE = 1.2e-3  # The learning rate: the size of a weight's usual step.
DECAY = 0.98  # How slowly RMSProp forgets old gradients.
EPSILON = 1e-5  # Keeps RMSProp from dividing by 0.
SAVE = Path("fast.pkl")


def preprocess(frame):
    """From a (210, 160, 3) frame to an 80 × 80 court: True where something is drawn."""
    return frame[35:195:2, ::2, 0] != frame[12, 80, 0]


def places(now, before, pool):
    """A grid of what appeared and one of what vanished, in cells of pool × pool pixels."""
    grid = np.zeros((2, 80 // pool, 80 // pool))
    appeared, vanished = now & ~before, before & ~now
    change, y, x = np.nonzero([appeared, vanished])
    grid[change, y // pool, x // pool] = 1
    return grid


def spots(court):
    """One (x, y) for each thing, the middle of its left edge. They go from right to left."""
    lit = {(x, y) for y, x in np.argwhere(court).tolist()}
    edge = {(x, y) for x, y in lit if (x - 1, y) not in lit}
    tops = [(x, y) for x, y in edge if (x, y - 1) not in edge]
    found = []
    for x, top in tops:
        bottom = top
        while (x, bottom + 1) in edge:
            bottom += 1
        found.append((x, (top + bottom) // 2))
    return sorted(found, reverse=True)


def cells_away(distance, cell):
    """Round away from 0, so that even the coarsest grid tells just above from just below."""
    cells = math.ceil(abs(distance) / cell)
    return cells if distance > 0 else -cells


def offsets(things, cell):
    """Grids of where each thing is from each other. A thing is (age, x, y); age 0 is now."""
    across = 2 * REACH + 1
    grid = np.zeros((3, 2, across, across))  # (sum of the ages, half of the court, row, column)
    for (age, x, y), (other_age, other_x, other_y) in combinations(things, 2):
        row = cells_away(other_y - y, cell)
        column = cells_away(other_x - x, cell)
        if abs(row) <= REACH and abs(column) <= REACH:
            grid[age + other_age, x // 40, REACH + row, REACH + column] = 1
    return grid


def encode(now, before):
    """The inputs: every grid, laid end to end."""
    things = [(0, x, y) for x, y in spots(now)] + [(1, x, y) for x, y in spots(before)]
    grids = [places(now, before, pool) for pool in POOLS]
    grids += [offsets(things, cell) for cell in CELLS]
    return np.concatenate([grid.ravel() for grid in grids], dtype=np.float32)


def forward(model, x):
    """From inputs (steps, inputs) to the hidden units and the outputs."""
    hidden = np.maximum(x @ model["W1"], 0)  # (steps, hidden)
    outputs = hidden @ model["W2"]  # (steps, 4) A logit for each move, and last the value.
    return hidden, outputs


def softmax(logits):
    """exp(logit), scaled to add up to 1. Taking away the greatest first prevents an overflow."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def backward(model, x, hidden, d_outputs):
    """Turn a gradient at the outputs into the gradient at the weights, by the chain rule."""
    d_w2 = hidden.T @ d_outputs  # (hidden, 4)
    d_hidden = d_outputs @ model["W2"].T  # (steps, hidden)
    d_sums = d_hidden * (hidden > 0)  # A unit that was off passes nothing back.
    d_w1 = x.T @ d_sums  # (inputs, hidden)
    return {"W1": d_w1, "W2": d_w2}


def advantages(rewards, values, gamma, lam):
    """How much better than the critic expected things went after each step."""
    result = np.zeros(len(rewards), np.float32)
    total = 0
    for t in reversed(range(len(rewards))):
        carry = gamma if rewards[t] == 0 else 0  # Particular to Pong: a reward ends a rally.
        td_error = rewards[t] + carry * values[t + 1] - values[t]
        total = td_error + carry * lam * total
        result[t] = total
    return result


def normalise(x):
    """Shift to a mean of 0, and scale to a standard deviation of 1."""
    return (x - x.mean()) / (x.std() + 1e-8)


def clip(ratio, advantage, limit):
    """Stop pushing a move once its chance has shifted far enough the right way."""
    raised_enough = (advantage > 0) & (ratio > 1 + limit)
    lowered_enough = (advantage < 0) & (ratio < 1 - limit)
    return np.where(raised_enough | lowered_enough, 0, ratio * advantage)


def rmsprop(w, gradient, mean_square, rate):
    """Climb the gradient, with each weight's step divided by its usual gradient size."""
    mean_square = DECAY * mean_square + (1 - DECAY) * gradient**2
    mean_square += 1e-30  # Processors are very slow with numbers much closer to 0 than this.
    return w + rate * gradient / (np.sqrt(mean_square) + EPSILON), mean_square


def play(env, model, rng, steps):
    """Play game after game. For each step, yield the inputs, outputs, move and reward."""
    actions = list(MOVES.values())
    while True:
        frame, _ = env.reset(seed=int(rng.integers(2**31)))
        now = before = preprocess(frame)
        score = 0
        for _ in range(16_000):  # Soon after this many steps, the cartridge stops by itself.
            x = encode(now, before)
            _, outputs = forward(model, x)
            move = rng.choice(len(MOVES), p=softmax(outputs[:-1]))
            frame, reward, terminated, _, _ = env.step(actions[move])
            yield x, outputs, move, reward
            before, now = now, preprocess(frame)
            score += reward
            steps += 1
            if terminated:
                break
        print(f"steps={steps} score={score:.0f}", flush=True)


def learn(model, mean_square, batch, rng):
    """Many small updates from one batch. Its last step gives only a value, to end the sums."""
    inputs, old_outputs, moves, rewards = map(np.array, zip(*batch, strict=True))
    old_logits, old_values = old_outputs[:, :-1], old_outputs[:, -1]
    made = np.eye(len(MOVES), dtype=np.float32)[moves]  # (steps, 3) A 1 for the move that was made.
    old_chance = (softmax(old_logits) * made).sum(axis=1)

    advantage = advantages(rewards[:-1], old_values, GAMMA, LAM)
    target = old_values[:-1] + advantage  # What the critic should have said.
    advantage = normalise(advantage)

    for _ in range(PASSES):
        for t in rng.permutation(BATCH).reshape(-1, MINIBATCH):  # t lists a minibatch's steps.
            x = inputs[t]  # (steps, inputs)
            hidden, outputs = forward(model, x)
            chances, values = softmax(outputs[:, :-1]), outputs[:, -1]

            ratio = (chances * made[t]).sum(axis=1) / old_chance[t]
            push = clip(ratio, advantage[t], CLIP)
            d_logits = (made[t] - chances) * push[:, None]  # The policy gradient.
            d_values = CRITIC * (target[t] - values)  # The critic's: towards its target.

            d_outputs = np.column_stack([d_logits, d_values]) / MINIBATCH
            gradient = backward(model, x, hidden, d_outputs)
            for name, w in model.items():
                model[name], mean_square[name] = rmsprop(w, gradient[name], mean_square[name], RATE)


def start(rng):
    """The saved run if there is one, or else a new one with small random weights."""
    if SAVE.exists():
        return pickle.loads(SAVE.read_bytes())  # A pickle can run code: open only your own.
    empty = np.zeros((80, 80), bool)
    inputs = len(encode(empty, empty))
    w1 = rng.standard_normal((inputs, HIDDEN), np.float32) / inputs**0.5
    w2 = rng.standard_normal((HIDDEN, len(MOVES) + 1), np.float32) / HIDDEN**0.5
    return {"weights": {"W1": w1, "W2": w2}, "mean_square": {"W1": 0, "W2": 0}, "steps": 0}


def save(run):
    """Write a checkpoint that `pgpong watch` can play. Ctrl-C cannot leave half a file."""
    settings = {"recipe": "fast", "env": ENV, "moves": tuple(MOVES), "hidden": HIDDEN}
    settings |= {"pools": POOLS, "offsets": CELLS, "reach": REACH, "mirror": False}
    draft = SAVE.with_suffix(".tmp")
    draft.write_bytes(pickle.dumps(run | {"format": 2, "settings": settings}))
    draft.replace(SAVE)


def main(seed=0):
    env = gym.make(f"ale_py:{ENV}")
    rng = np.random.default_rng(seed)
    run = start(rng)
    game = play(env, run["weights"], rng, run["steps"])
    batch = [next(game)]
    while True:
        save(run)
        for _ in range(10):
            batch = [batch[-1]]  # The step that gave only its value is learned from this time.
            batch += [next(game) for _ in range(BATCH)]
            learn(run["weights"], run["mean_square"], batch, rng)
            run["steps"] += BATCH


if __name__ == "__main__":
    main()
