"""Pong from pixels in a minute: pong_2016.py with offsets, a mirror, a critic and PPO's updates."""

from itertools import combinations, count

import gymnasium as gym
import numpy as np

ENV, MOVES = "ALE/Pong-v5", (2, 3, 0)  # Gymnasium's numbers for UP, DOWN and STAY.
POOLS, CELLS = (8, 16), (1, 2, 4, 8)  # Cell sizes in the grids of places, and of offsets.
REACH = 8  # Cells each way in a grid of offsets. Fine grids see near, and coarse ones far.
SWAP = [1, 0, 2, 3]  # In a mirror, UP and DOWN change places. STAY and the value do not.
HIDDEN = 128  # Hidden units.
BATCH, MINIBATCH, PASSES = 512, 128, 2  # Steps to play, steps to an update, uses of each step.
GAMMA, LAM = 0.99, 0.87  # The discount, and how far to trust rewards over the critic.
CRITIC, CLIP = 4, 0.25  # The weight of the value's error, and how far a chance may shift.
RATE, HALVES = 1.2e-3, 50_000  # RMSProp's first step, and the steps until that has halved.
DECAY, EPSILON = 0.98, 1e-5  # RMSProp's memory, and its guard against 0.


def preprocess(frame):
    """From a (210, 160, 3) frame to an 80 × 80 court: True where something is drawn."""
    return frame[35:195:2, ::2, 0] != frame[12, 80, 0]


def spots(court):
    """One (x, y) for each thing, the middle of its left edge. They go from right to left."""
    edge = court & np.diff(court, axis=1, prepend=False)  # Lit, with nothing lit to its left.
    x, y = np.diff(edge.T, axis=1, prepend=False, append=False).nonzero()  # Each start and stop.
    return np.column_stack([x[::2], (y[::2] + y[1::2] - 1) // 2])[::-1].tolist()


def encode(now, before, last_move):
    """The inputs, a 1 in each cell that something falls in; and the same again, upside down."""
    places = [np.zeros((2, 80 // pool, 80 // pool)) for pool in POOLS]
    vanished, y, x = np.nonzero([now > before, before > now])
    for grid, pool in zip(places, POOLS, strict=True):
        grid[vanished, y // pool, x // pool] = 1
    # Where one spot is from another means the same at every height, so it is learned only once.
    offsets = np.zeros((len(CELLS), 3, 2, 2 * REACH + 1, 2 * REACH + 1))  # ages, half, dy, dx
    both = [(age, x, y) for age, court in enumerate([now, before]) for x, y in spots(court)]
    for (age, x, y), (other_age, u, v) in combinations(both, 2):
        for grid, cell in zip(offsets, CELLS, strict=True):
            dy, dx = (d // cell if d < 0 else -(-d // cell) for d in (v - y, u - x))  # Outwards.
            if abs(dy) <= REACH and abs(dx) <= REACH:
                grid[age + other_age, x // 40, dy + REACH, dx + REACH] = 1
    moved = np.arange(3) == last_move  # The paddle obeys late, so this has yet to show.
    upright = [grid.ravel() for grid in (*places, offsets)] + [moved]
    mirrored = [grid[..., ::-1, :].ravel() for grid in (*places, offsets)] + [moved[SWAP[:3]]]
    return np.array([np.concatenate(upright), np.concatenate(mirrored)], np.float32)


def forward(model, x):
    """x is (2, steps, inputs). The outputs are a logit for each move, and last the value."""
    hidden = np.maximum(x @ model["W1"], 0)
    upright, mirrored = hidden @ model["W2"]
    return hidden, upright + mirrored[..., SWAP]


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
    """The chain rule, with the upright and the mirrored steps stacked as one batch."""
    x, hidden, d_outputs = map(np.vstack, (x, hidden, [d_outputs, d_outputs[:, SWAP]]))
    d_hidden = (d_outputs @ model["W2"].T) * (hidden > 0)
    return {"W1": x.T @ d_hidden, "W2": hidden.T @ d_outputs}


def rmsprop(w, gradient, mean_square, rate):
    """Climb the gradient, with each weight's step divided by its usual gradient size."""
    mean_square = DECAY * mean_square + (1 - DECAY) * gradient**2 + 1e-30  # Tinier is slow.
    return w + rate * gradient / (np.sqrt(mean_square) + EPSILON), mean_square


def play(env, model, rng):
    """Play for ever. For each step, yield the inputs, the outputs, the move and the reward."""
    steps = 0
    while True:
        now = before = preprocess(env.reset(seed=int(rng.integers(2**31)))[0])
        score, move = 0, None
        for _ in range(16_000):  # Soon after this many steps, the cartridge stops by itself.
            x = encode(now, before, move)
            outputs = forward(model, x)[1]
            move = rng.choice(len(MOVES), p=softmax(outputs[:-1]))
            frame, reward, over, _, _ = env.step(MOVES[move])
            yield x, outputs, move, reward
            now, before, score, steps = preprocess(frame), now, score + reward, steps + 1
            if over:
                break
        print(f"steps={steps} score={score:.0f}", flush=True)


def learn(model, mean_square, batch, steps, rng):
    """Many small updates from one batch. Its last step gives only a value, to end the sums."""
    inputs, old_outputs, moves, rewards = map(np.array, zip(*batch, strict=True))
    advantage = advantages(rewards[:-1], old_outputs[:, -1], GAMMA, LAM)
    target = old_outputs[:-1, -1] + advantage  # What the critic should have said.
    advantage = normalise(advantage)
    made = np.eye(len(MOVES), dtype=np.float32)[moves]  # A 1 for the move that was made.
    old_chance = (softmax(old_outputs[:, :-1]) * made).sum(axis=1)
    rate = RATE / (1 + 3 * steps / HALVES) ** 0.5  # Big steps to get good, small to get precise.
    for _ in range(PASSES):
        for t in rng.permutation(BATCH).reshape(-1, MINIBATCH):
            x = inputs[t].swapaxes(0, 1)
            hidden, outputs = forward(model, x)
            chances = softmax(outputs[:, :-1])
            ratio = (chances * made[t]).sum(axis=1) / old_chance[t]
            d_logits = (made[t] - chances) * clip(ratio, advantage[t], CLIP)[:, None]
            d_value = CRITIC * (target[t] - outputs[:, -1])
            d_outputs = np.column_stack([d_logits, d_value]) / MINIBATCH
            for name, g in backward(model, x, hidden, d_outputs).items():
                model[name], mean_square[name] = rmsprop(model[name], g, mean_square[name], rate)


def main(seed=0):
    env, rng = gym.make(f"ale_py:{ENV}"), np.random.default_rng(seed)
    inputs = encode(*np.zeros((2, 80, 80), bool), None).shape[1]
    shapes = {"W1": (inputs, HIDDEN), "W2": (HIDDEN, len(MOVES) + 1)}
    model = {name: rng.standard_normal(s, np.float32) / s[0] ** 0.5 for name, s in shapes.items()}
    mean_square, game = {"W1": 0, "W2": 0}, play(env, model, rng)
    batch = [next(game)]
    for steps in count(BATCH, BATCH):
        batch = [batch[-1], *(next(game) for _ in range(BATCH))]
        learn(model, mean_square, batch, steps, rng)


if __name__ == "__main__":
    main()
