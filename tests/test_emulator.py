import gymnasium as gym
import numpy as np
import pytest
from conftest import SMALL, saved

import pgpong
from pgpong.frames import NOTHING, lit_pixels
from pgpong.play import play
from pgpong.plumbing import emulator
from pgpong.plumbing.emulator import DOWN, UP, Pong
from pgpong.plumbing.matches import match
from pgpong.settings import GAMES


def started(env="ALE/Pong-v5", seed=0):
    game = Pong(env)
    game.start(np.random.default_rng(seed))
    return game


@pytest.mark.parametrize("env", GAMES)
def test_rules_are_gymnasiums(env):
    fewest, most, stickiness = GAMES[env]
    stock = gym.spec(env).kwargs
    assert stock["frameskip"] == (fewest if fewest == most else (fewest, most + 1))
    assert stock["repeat_action_probability"] == stickiness
    assert stock["max_num_frames_per_episode"] == emulator.MOST_FRAMES

    game, frames = started(env), set()
    for _ in range(50):
        before = game.ale.getEpisodeFrameNumber()
        game.step(True)
        frames.add(game.ale.getEpisodeFrameNumber() - before)
    assert frames == set(range(fewest, most + 1))


def test_without_stickiness_a_game_is_gymnasiums_frame_for_frame():
    game, rng, over = started(), np.random.default_rng(1), False
    game.stickiness = 0
    with gym.make("ALE/Pong-v5", repeat_action_probability=0) as env:
        frame, _ = env.reset(seed=5)
        while not over:
            assert np.array_equal(lit_pixels(game.screen), lit_pixels(frame[..., 0]))
            up = rng.random() < 0.5
            frame, reward, over, _, _ = env.step(2 if up else 3)
            assert (game.step(up), game.over) == (reward, over)


def test_a_move_sticks_with_a_chance_of_a_quarter_on_each_frame(monkeypatch):
    game = started()
    monkeypatch.setattr(game, "_frame", lambda move: 0)
    for step in range(4000):
        game.step(step % 2 == 0)
    asked = np.tile([[UP], [DOWN]], (2000, 4))
    late = np.reshape(list(game.pause()["joystick"]), (-1, 4)) != asked
    assert late.mean(axis=0) == pytest.approx([1 / 4, 1 / 16, 1 / 64, 1 / 256], abs=0.015)


def test_up_moves_the_paddle_up():
    heights = {}
    for up in (True, False):
        game = started()
        for _ in range(5):
            game.step(up)
        heights[up] = np.flatnonzero(lit_pixels(game.screen)[70::80]).mean()
    assert heights[True] < 20 < 60 < heights[False]


@pytest.mark.parametrize("shortcut", [True, False])
def test_a_paused_game_goes_on_the_same_in_another_emulator(shortcut):
    game, other, rng = started("Pong-v0"), started("Pong-v0", 9), np.random.default_rng(2)
    for seed in range(12):
        paused = game.pause()
        if not shortcut:
            del paused["shortcut"]
        other.start(np.random.default_rng(seed), paused)
        game.rng = np.random.default_rng(seed)
        assert np.array_equal(game.last_screen, other.last_screen)
        for up in rng.random(15) < 0.5:
            assert np.array_equal(game.screen, other.screen)
            assert game.step(up) == other.step(up)
        assert (game.won, game.lost, game.steps) == (other.won, other.lost, other.steps)
        other.step(True)


def test_training_eval_and_gymnasium_feed_the_network_the_same(run):
    agent, outside, game = pgpong.load(run), pgpong.load(run), Pong("ALE/Pong-v5")
    seen, moments = [], match(game, agent, seed=3)
    for frame in range(400):
        next(moments)
        if frame % 4 == 0:
            seen.append((agent.changes, agent.outputs))
    game.start(np.random.default_rng(3).spawn(2)[0])
    trained = play(game, agent.network, lambda logit: logit > 0, 99, np.random.default_rng())
    assert (trained.changes[0] == NOTHING).all()
    for (changes, outputs), row, thought in zip(
        seen, trained.changes, trained.outputs, strict=True
    ):
        assert np.array_equal(changes, row[row != NOTHING])
        assert np.array_equal(outputs, thought)

    game.start(np.random.default_rng(3).spawn(2)[0])
    for step, (_, outputs) in enumerate(seen):
        # Straight after a restore the emulator's picture is stale, so show the stored one.
        frame = game.ale.getScreenRGB() if step else np.dstack([game.screen] * 3)
        game.step(outside.act(frame) == 2)
        assert np.array_equal(outside.outputs, outputs)


def test_a_game_cut_short_is_labelled_and_gives_no_reward(monkeypatch):
    monkeypatch.setattr(emulator, "MOST_FRAMES", 80)
    game = started()
    folder = pgpong.train(out="run", steps=40, workers=0, quiet=True, **SMALL)
    cut = play(game, pgpong.load(folder).network, lambda _: 0.5, 1000, np.random.default_rng(0))
    assert game.truncated
    assert cut.rewards.tolist() == [0] * 20
    assert len(cut.outputs) == 21  # The value of where it stopped stands in for the rest.
    rows = np.genfromtxt(folder / "metrics.csv", delimiter=",", names=True)
    assert (rows["truncated"].tolist(), rows["score"].tolist()) == ([1, 1], [0, 0])
    assert saved(folder / "latest.pkl")["steps"] == 40
    assert pgpong.evaluate(folder, games=2, workers=0).as_dict()["truncated"] == 2
