"""A match is fair: the two paddles move alike, and the ball comes off them alike."""

import numpy as np
import pytest

from pgpong.atari.two_players import TwoPlayerPong
from pgpong.settings import MOVES

LEFT, RIGHT = 17, 141  # A column of the screen in each paddle.
GAME = TwoPlayerPong("PongNoFrameskip-v4")


def started():
    GAME.start(np.random.default_rng(0))
    return GAME


@pytest.mark.parametrize("env", ["PongNoFrameskip-v4", "Pong-v4"])
def test_the_same_keys_put_both_paddles_in_the_same_place_on_every_frame(env):
    game, rng, places = TwoPlayerPong(env), np.random.default_rng(0), []
    game.start(rng)
    for action in rng.choice([0, 2, 3], 150):
        game.left_action = action
        for _ in range(rng.integers(1, 8)):
            places += [game.ale.getRAM()[[50, 51]] for _ in game.frames(action)]
    left, right = np.transpose(places)
    assert left.tolist() == right.tolist()
    assert left.min() < 40 < 200 < left.max()


def test_a_persons_key_acts_within_the_step():
    game, knobs = TwoPlayerPong("ALE/Pong-v5", left_sticks=False), []
    game.start(np.random.default_rng(0))
    for frame, _ in enumerate(game.frames(0)):
        knobs.append(game._knob)
        game.left_action = MOVES["up" if frame % 2 else "down"]
    assert np.diff(knobs).tolist() == [23_000, -23_000, 23_000]


@pytest.mark.parametrize("from_disk", [False, True])
def test_a_paused_duel_goes_on_as_it_would_have(from_disk):
    def play(game, seed):
        game.rng = np.random.default_rng(seed)
        seen = [game.last_screen.tobytes(), game.left_action]
        for left, action in game.rng.choice([0, 2, 3], (150, 2)).tolist():
            game.left_action = left
            seen.append((game.step(action), game.screen.tobytes()))
        return seen, game.result

    first, second = TwoPlayerPong("ALE/Pong-v5"), TwoPlayerPong("ALE/Pong-v5")
    first.start(np.random.default_rng(0))
    play(first, 1)
    paused = first.pause()
    if from_disk:
        del paused["state"]
    second.start(np.random.default_rng(0), paused)
    assert play(second, 2) == play(first, 2)


@pytest.mark.parametrize(("difficulty", "height"), [(0, 16), (1, 16), (2, 8), (3, 8)])
def test_both_get_the_players_paddle(difficulty, height):
    game = TwoPlayerPong("ALE/Pong-v5", difficulty)
    game.start(np.random.default_rng(0))
    for _ in range(8):
        game.step(0)
    lit = game.screen[34:194] != game.screen[12, 80]
    assert lit[:, [LEFT, RIGHT]].sum(axis=0).tolist() == [height, height]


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
