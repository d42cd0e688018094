import gymnasium as gym
import numpy as np
import pytest
from conftest import SMALL, dense, saved, train

import pgpong
from pgpong import policy
from pgpong.atari import emulator
from pgpong.atari.emulator import Pong
from pgpong.evaluation.matches import Match
from pgpong.frames import court
from pgpong.play import Actor, play
from pgpong.settings import ENVS, MOVES

UP, DOWN = MOVES["up"], MOVES["down"]


def started(env="ALE/Pong-v5", seed=0):
    game = Pong(env)
    game.start(np.random.default_rng(seed))
    return game


@pytest.mark.parametrize("env", ENVS)
def test_rules_are_gymnasiums(env):
    fewest, most, stickiness = ENVS[env]
    stock = gym.spec(env).kwargs
    skip = 4 if "NoFrameskip" in env else stock["frameskip"]
    assert skip == (fewest if fewest == most else (fewest, most + 1))
    assert stock["repeat_action_probability"] == stickiness
    assert stock["max_num_frames_per_episode"] == emulator.MOST_FRAMES

    game, frames = started(env), set()
    for _ in range(50):
        before = game.ale.getEpisodeFrameNumber()
        game.step(UP)
        frames.add(game.ale.getEpisodeFrameNumber() - before)
    assert frames == set(range(fewest, most + 1))


def test_without_stickiness_a_game_is_gymnasiums_frame_for_frame():
    game, rng, over = started("PongNoFrameskip-v4"), np.random.default_rng(1), False
    with gym.make("ALE/Pong-v5", repeat_action_probability=0) as env:
        frame, _ = env.reset(seed=5)
        while not over:
            assert np.array_equal(court(game.screen), court(frame[..., 0]))
            assert np.array_equal(game.picture(), frame)
            action = int(rng.integers(6))
            frame, reward, over, _, _ = env.step(action)
            assert (game.step(action), game.over) == (reward, over)


def test_a_move_sticks_with_a_chance_of_a_quarter_on_each_frame(monkeypatch):
    game = started()
    monkeypatch.setattr(game, "_frame", lambda move: 0)
    for action in [UP, DOWN] * 2000:
        game.step(action)
    late = np.reshape(list(game.pause()["joystick"]), (-1, 4)) != np.tile([[3], [4]], (2000, 4))
    assert late.mean(axis=0) == pytest.approx([1 / 4, 1 / 16, 1 / 64, 1 / 256], abs=0.015)


@pytest.mark.parametrize("state", [True, False])
def test_a_paused_game_goes_on_the_same_in_another_emulator(state):
    game, other, rng = started("Pong-v0"), started("Pong-v0", 9), np.random.default_rng(2)
    for seed in range(12):
        paused = game.pause()
        if not state:
            del paused["state"]
        other.start(np.random.default_rng(seed), paused)
        game.rng = np.random.default_rng(seed)
        assert np.array_equal(game.last_screen, other.last_screen)
        assert game.last_action == other.last_action
        for action in rng.integers(4, size=15):
            assert np.array_equal(game.screen, other.screen)
            assert game.step(action) == other.step(action)
        assert game.result == other.result
        other.step(UP)


def test_training_eval_and_gymnasium_feed_the_network_the_same(run):
    agent, outside, game = pgpong.load(run), pgpong.load(run), Pong("ALE/Pong-v5")
    match, size = Match(game, agent, seed=3), agent.actor.encoder.size
    seen = [
        (match.player.actor.inputs, match.player.outputs)
        for _, _ in zip(range(400), match, strict=False)
    ][::4]

    game.start(np.random.default_rng(3).spawn(1)[0])
    actor = Actor(agent.settings, agent.network, lambda outputs: int(policy.best(outputs[:-1])))
    for first in range(0, 100, 20):  # In pieces, as training plays.
        rollout, part = play(game, actor, 20), seen[first : first + 20]
        assert np.array_equal(
            dense(rollout.inputs[:-1].matrix(), size), [dense(x, size) for x, _ in part]
        )
        assert np.array_equal(rollout.outputs[:-1], [outputs for _, outputs in part])

    game.start(np.random.default_rng(3).spawn(1)[0])
    for _, outputs in seen:
        game.step(outside.act(game.picture()))
        assert np.array_equal(outside.outputs, outputs)


@pytest.mark.parametrize("late", range(4))  # The clock may run out on any frame of a step.
@pytest.mark.parametrize("steps_before", [0, 110, 300])  # The false reward depends on the score.
def test_the_cartridges_clock_ends_a_game_with_the_points_really_played(steps_before, late):
    game = started()
    for _ in range(late):
        game.ale.act(0)
    rewards = [game.step(0) for _ in range(steps_before)]
    game.ale.setRAM(emulator.CLOCK, 255)
    while not game.over:
        rewards.append(game.step(0))
    assert len(rewards) <= steps_before + 65
    assert set(rewards) <= {0, -1}
    assert game.result == (0, game.ale.getRAM()[13], len(rewards), True)
    assert game.lost == -sum(rewards)
    assert "clock" in str(game.result)


def test_a_game_cut_short_is_labelled_and_gives_no_reward(monkeypatch):
    monkeypatch.setattr(emulator, "MOST_FRAMES", 80)
    folder = train("run", 40, **SMALL)
    rows = np.genfromtxt(folder / "metrics.csv", delimiter=",", names=True)
    assert (rows["truncated"].tolist(), rows["score"].tolist()) == ([1, 1], [0, 0])
    assert saved(folder / "latest.pkl")["steps"] == 40
    assert pgpong.evaluate(folder, games=2, workers=0).as_dict()["truncated"] == 2
