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


def bounce(game, paused, side, action, offset, speed, fall):
    """The ball's path by a paddle that began `offset` lines above it, as that player sees it."""
    game.start(np.random.default_rng(0), paused)
    height = int(game.ale.getRAM()[51]) + offset
    column, leftwards = (70 + 2 * speed, speed) if side == LEFT else (186 - 2 * speed, 256 - speed)
    for address, value in {49: column, 58: leftwards, 54: height, 56: fall % 256}.items():
        game.ale.setRAM(address, value)
    game.left_action = action
    path = [game.ale.getRAM()[[49, 54]].tolist() for _ in range(2) for _ in game.frames(action)]
    return [(x if side == LEFT else 256 - x, y) for x, y in path]


@pytest.mark.parametrize("difficulty", [0, 2])
@pytest.mark.parametrize("move", ["stay", "up", "down"])
def test_the_ball_comes_off_both_paddles_alike_even_as_they_move(difficulty, move):
    game, rng = TwoPlayerPong("PongNoFrameskip-v4", difficulty), np.random.default_rng(0)
    game.start(rng)
    while not game.ale.getRAM()[54]:
        game.step(0)
    hits, heights = [], set()
    for nudge in ("up", "stay", "down", "stay"):
        game.left_action = MOVES[nudge]
        game.step(MOVES[nudge])
        paused = game.pause()
        heights.add(game.ale.getRAM()[51] % 2)
        ball = {"speed": int(rng.integers(1, 5)), "fall": int(rng.integers(-2, 3))}
        for offset in range(-24, 36):
            left, right = (
                bounce(game, paused, side, MOVES[move], offset, **ball) for side in (LEFT, RIGHT)
            )
            assert left == right
            hits.append(left[-1][0] > left[-2][0])
        game.start(rng, paused)
    assert heights == {0, 1}
    assert 20 < sum(hits) < len(hits) - 20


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
