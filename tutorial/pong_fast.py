"""Pong from pixels in a minute: pong_2016.py with offsets, a critic, and PPO's small updates."""

from itertools import combinations, count

import gymnasium as gym
import numpy as np

ENV, MOVES = "ALE/Pong-v5", (2, 3, 0)  # Gymnasium's numbers for UP, DOWN and STAY.
POOLS, CELLS = (4, 8, 16), (1, 2, 4, 8)  # Cell sizes in the grids of places, and of offsets.
REACH = 8  # Cells each way in a grid of offsets. Fine grids see near, and coarse ones far.
HIDDEN = 256  # Hidden units.
BATCH, MINIBATCH, PASSES = 512, 128, 2  # Steps to play, steps to an update, uses of each step.
GAMMA, LAM = 0.985, 0.9  # The discount, and how far to trust rewards over the critic.
CRITIC, CLIP = 4, 0.25  # The weight of the value's error, and how far a chance may shift.
RATE, DECAY, EPSILON = 1.2e-3, 0.98, 1e-5  # RMSProp's first step, its memory, its guard against 0.


def preprocess(frame):
    """From a (210, 160, 3) frame to an 80 × 80 court: True where something is drawn."""
    return frame[35:195:2, ::2, 0] != frame[12, 80, 0]


def spots(court):
    """One pixel for each thing, its top-left corner: lit, with none lit above or to its left."""
    lit = np.pad(court, 1)
    return court & ~lit[:-2, 1:-1] & ~lit[1:-1, :-2]


def encode(now, before, last_move):
    """The network's inputs: a 1 in each cell of each grid that something falls in."""
    channels = [now > before, before > now, spots(now), spots(before)]
    places = [np.zeros((len(channels), 80 // pool, 80 // pool)) for pool in POOLS]
    channel, y, x = np.nonzero(channels)
    for grid, pool in zip(places, POOLS, strict=True):
        grid[channel, y // pool, x // pool] = 1
    # Where one spot is from another means the same at every height, so it is learned only once.
    offsets = np.zeros((len(CELLS), 3, 2, 2 * REACH, 2 * REACH))  # ..., ages, half, dy, dx
    both = [(age, x, y) for age in (0, 1) for x, y in np.argwhere(channels[2 + age].T)[::-1]]
    for (age, x, y), (other_age, u, v) in combinations(both, 2):
        for grid, cell in zip(offsets, CELLS, strict=True):
            row, column = (v - y) // cell + REACH, (u - x) // cell + REACH
            if 0 <= row < 2 * REACH and 0 <= column < 2 * REACH:
                grid[age + other_age, x // 40, row, column] = 1
    moved = np.arange(len(MOVES)) == last_move  # The paddle obeys late, so this is still to show.
    return np.concatenate([grid.ravel() for grid in (*places, offsets, moved)], dtype=np.float32)


def forward(model, x):
    """The outputs are a logit for each move, and last the value: the return to expect."""
    hidden = np.maximum(x @ model["W1"], 0)
    return hidden, hidden @ model["W2"]


def softmax(logits):
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def advantages(rewards, values, gamma, lam):
    """How much better than the critic expected things went after each step."""
    result, total = np.zeros(len(rewards), np.float32), 0
    for t in reversed(range(len(rewards))):
        carry = gamma * (rewards[t] == 0)  # Particular to Pong: a reward ends a point.
        td_error = rewards[t] + carry * values[t + 1] - values[t]
        result[t] = total = td_error + carry * lam * total
    return result


def normalise(x):
    return (x - x.mean()) / (x.std() + 1e-8)


def clip(ratio, advantage, limit):
    """Stop pushing a move once its chance has shifted far enough the right way."""
    return np.where((ratio - 1) * np.sign(advantage) > limit, 0, ratio * advantage)


def backward(model, x, hidden, d_outputs):
    """Turn a gradient at the outputs into the gradient at the weights, by the chain rule."""
    d_hidden = (d_outputs @ model["W2"].T) * (hidden > 0)
    return {"W1": x.T @ d_hidden, "W2": hidden.T @ d_outputs}


def rmsprop(w, gradient, mean_square, rate):
    """Climb the gradient, with each weight's step divided by its usual gradient size."""
    mean_square = DECAY * mean_square + (1 - DECAY) * gradient**2 + 1e-30  # Tinier is slow.
    return w + rate * gradient / (np.sqrt(mean_square) + EPSILON), mean_square


def rate_at(steps):
    """Big steps to get good quickly, then ever smaller ones to get precise."""
    return RATE / (1 + 3 * steps / 50_000) ** 0.5


def play(env, model, rng):
    """Play for ever. For each step, yield the input, the outputs, the move and the reward."""
    steps = 0
    while True:
        now = before = preprocess(env.reset(seed=int(rng.integers(2**31)))[0])
        score, move, over, cut_short = 0, None, False, False
        while not (over or cut_short):
            x = encode(now, before, move)
            outputs = forward(model, x)[1]
            move = rng.choice(len(MOVES), p=softmax(outputs[:-1]))
            frame, reward, over, cut_short, _ = env.step(MOVES[move])
            if cut_short := cut_short or abs(reward) > 1:  # The cartridge's clock has run out.
                break
            yield x, outputs, move, reward
            now, before, score, steps = preprocess(frame), now, score + reward, steps + 1
        print(f"steps={steps} score={score:.0f}", flush=True)


def learn(model, mean_square, batch, rate, rng):
    """Many small updates from one batch. Its last step gives only a value, to end the sums."""
    x, old_outputs, moves, rewards = (np.array(column) for column in zip(*batch, strict=True))
    advantage = advantages(rewards[:-1], old_outputs[:, -1], GAMMA, LAM)
    target = old_outputs[:-1, -1] + advantage  # What the critic should have said.
    advantage = normalise(advantage)
    made = np.eye(len(MOVES), dtype=np.float32)[moves]  # A 1 for the move that was made.
    old_chance = (softmax(old_outputs[:, :-1]) * made).sum(axis=1)
    for _ in range(PASSES):
        for t in rng.permutation(len(advantage)).reshape(-1, MINIBATCH):
            hidden, outputs = forward(model, x[t])
            chances = softmax(outputs[:, :-1])
            ratio = (chances * made[t]).sum(axis=1) / old_chance[t]
            d_logits = (made[t] - chances) * clip(ratio, advantage[t], CLIP)[:, None]
            d_value = CRITIC * (target[t] - outputs[:, -1])
            d_outputs = np.column_stack([d_logits, d_value]) / MINIBATCH
            for name, gradient in backward(model, x[t], hidden, d_outputs).items():
                w, m = model[name], mean_square[name]
                model[name], mean_square[name] = rmsprop(w, gradient, m, rate)


def main(seed=0):
    env, rng = gym.make(f"ale_py:{ENV}"), np.random.default_rng(seed)
    inputs = len(encode(*np.zeros((2, 80, 80), bool), None))
    shapes = {"W1": (inputs, HIDDEN), "W2": (HIDDEN, len(MOVES) + 1)}
    model = {name: rng.standard_normal(s, np.float32) / s[0] ** 0.5 for name, s in shapes.items()}
    mean_square, game = {"W1": 0, "W2": 0}, play(env, model, rng)
    batch = [next(game)]
    for steps in count(BATCH, BATCH):
        batch = [batch[-1], *(next(game) for _ in range(BATCH))]
        learn(model, mean_square, batch, rate_at(steps), rng)


if __name__ == "__main__":
    main()
