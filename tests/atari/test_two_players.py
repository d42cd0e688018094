"""A match is fair: the two paddles move alike, and the ball comes off them alike."""

import numpy as np

from pgpong.atari.two_players import TwoPlayerPong
from pgpong.settings import MOVES

LEFT, RIGHT = 17, 141  # A column of the screen in each paddle.
GAME = TwoPlayerPong("PongNoFrameskip-v4")


def started():
    GAME.start(np.random.default_rng(0))
    return GAME


def top_of(game, column):
    screen = game.ale.getScreen()
    rows = np.flatnonzero(screen[34:194, column] == colour(game, column))
    return rows[-1] - 15 if rows[0] == 0 else rows[0]


def colour(game, column):
    lit = game.ale.getScreen()[34:194, column]
    values, counts = np.unique(lit[lit != game.ale.getScreen()[12, 80]], return_counts=True)
    return values[counts.argmax()]


def test_the_same_keys_move_both_paddles_the_same_way():
    game, rng, tops = started(), np.random.default_rng(0), []
    moves = [MOVES["up"]] * 8 + [MOVES["down"]] * 12 + rng.choice([0, 2, 3], 80).tolist()
    for action in moves:
        game.left_action = action
        for _ in range(2):
            game.step(action)
            game.left_action = action = MOVES["stay"]
        for _ in range(
            3
        ):  # The cartridge reads the two knobs on alternate frames: let both settle.
            game.step(action)
        tops.append((top_of(game, LEFT), top_of(game, RIGHT)))
    left, right = np.transpose(tops)
    assert np.abs(left - right).max() <= 2
    assert left.min() < 0 < 144 < left.max()


def test_a_persons_key_acts_within_the_step():
    game = TwoPlayerPong("ALE/Pong-v5", left_sticks=False)
    game.start(np.random.default_rng(0))
    knobs = []
    for frame, _ in enumerate(game.frames(0)):
        state = game.ale.cloneState().serialize()
        knobs.append(int.from_bytes(state[4:8], "little"))
        game.left_action = MOVES["up" if frame % 2 else "down"]
    assert np.diff(knobs).tolist() == [23_000, -23_000, 23_000]


def bounce(side, offset):
    """The ball's velocity after it meets a paddle whose top is `offset` pixels above it."""
    game = started()
    ale, path = game.ale, []
    for _ in range(30):
        game.step(0)
    while not ale.getRAM()[54]:
        game.step(0)
    height = int(ale.getRAM()[50 if side == LEFT else 51])
    start, speed = (80, 1) if side == LEFT else (176, 255)
    for address, value in {49: start, 58: speed, 54: height + offset, 56: 0}.items():
        ale.setRAM(address, value)
    for _ in range(24):
        ale.act(0)
        path.append(ale.getRAM()[[49, 54]].astype(int))
    dx, dy = (path[-1] - path[-5]).tolist()
    return dx * (1 if side == LEFT else -1), dy


def test_the_ball_comes_off_both_paddles_alike():
    offsets = range(-5, 19)
    left, right = ({o: bounce(side, o) for o in offsets} for side in (LEFT, RIGHT))
    hits = [[o for o in offsets if side[o][0] > 0] for side in (left, right)]
    # The cartridge draws the left paddle a line higher, so the very tips differ by a pixel or two.
    assert abs(len(hits[0]) - len(hits[1])) <= 1
    shared = set(hits[0]) & set(hits[1])
    assert len(shared) >= 16
    assert all(left[o] == right[o] for o in shared)
    assert {left[o][1] for o in shared} == {-8, -4, 0, 4, 8}


def test_the_loser_of_a_point_receives_the_serve():
    game, rng, serves, point = started(), np.random.default_rng(0), set(), 0
    for _ in range(900):
        game.left_action = int(rng.choice([2, 3]))
        in_play = game.ale.getRAM()[54]
        point = game.step(int(rng.choice([2, 3]))) or point
        if not in_play and game.ale.getRAM()[54]:
            x = int(game.ale.getRAM()[49])
            game.step(0)
            serves.add((point, int(game.ale.getRAM()[49]) - x))
    assert serves - {(0, -4)} == {(1, -4), (-1, 4)}
