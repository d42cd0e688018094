"""Duels in training: the pool, the rating, and runs that resume exactly."""

import shutil
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from conftest import DATA, batch_of, new_run, saved, train, weights_of

import pgpong
from pgpong import frames, self_play
from pgpong.atari.emulator import Pong
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.atari.variety import VariedPong
from pgpong.play import Actor, steps_in
from pgpong.self_play import League

DUELS = {"games": 4, "rollout": 32, "hidden": 8, "self_play": 1, "self_play_after": 0}


def test_each_side_of_a_duel_sees_itself_on_the_right_and_gets_its_own_points():
    run, game = new_run(hidden=1), TwoPlayerPong("ALE/Pong-v5")
    game.start(np.random.default_rng(0))
    goes_up, stays = (Actor(run.settings, run.network, lambda _, m=move: m) for move in (0, 2))
    left, right = self_play.duel(game, goes_up, stays, 200)
    assert (set(left.moves), set(right.moves)) == ({0}, {2})
    assert right.rewards.sum() == -left.rewards.sum() == game.result.score
    assert np.abs(right.rewards).sum() >= 2
    assert goes_up.now.court[:2, 70].all()
    assert stays.now.court[:2, 9].all()
    assert steps_in([side._replace(opponent="itself") for side in (left, right)]) == 200


@pytest.mark.parametrize("share", [0.2, 0.5, 0.9])
def test_the_rating_settles_where_elo_says(share):
    league, rng, ratings = League(), np.random.default_rng(0), []
    for _ in range(200):
        rewards = np.where(rng.random(50) < share, 1, -1)
        league.rate(batch_of(rewards, "rival", 100) + batch_of([1] * 50))
        ratings.append(league.rating)
    assert self_play.win_chance(np.mean(ratings[100:]), 100) == pytest.approx(share, abs=0.02)


def test_the_pool_stays_small_and_spans_the_run():
    league, settings = League(), new_run(hidden=1).settings
    for steps in range(0, 200_000_000, 50_000):
        if league.wants_rival(settings, steps):
            league.admit({"W": np.zeros(1)}, steps)
    ages = np.array([rival["steps"] for rival in league.pool])
    assert len(ages) == self_play.POOL_SIZE
    assert (ages[0], ages[-1]) == (200_000, 199_950_000)
    assert (ages[1:] / ages[:-1]).max() < 5
    assert {league.rival(0, steps)["steps"] for steps in range(0, 10**7, 10**5)} == set(ages)


def test_a_run_with_duels_resumes_exactly(monkeypatch):
    with monkeypatch.context() as patch:  # Workers are refused while it is patched.
        patch.setattr(self_play, "JOIN_STEPS", 500)
        patch.setattr(self_play, "MATCH_STEPS", 100)
        train("whole", 5000, **DUELS)
        for steps in (100, 4500, 5000):
            train("broken", steps, **DUELS)
    whole, broken = train("whole", 5600), train("broken", 5600, workers=1)
    assert weights_of(broken) == weights_of(whole)
    latest = saved(broken / "latest.pkl")
    assert all("left_action" in game for game in latest["arcade"]["games"])
    assert latest["league"]["rating"] == saved(whole / "latest.pkl")["league"]["rating"] != 0
    assert len(latest["league"]["pool"]) == self_play.POOL_SIZE
    assert len(latest["history"]) == 4  # Only the first games were the computer's.
    assert saved(broken / "best.pkl")["rating"] is not None


def test_a_fixed_opponent_is_kept_in_the_run(cli):
    opponent = Path(shutil.copy(DATA / "save_python2.p", "rival.p"))
    small = {"games": 2, "rollout": 64, "hidden": 8, "opponent": opponent}
    whole = train("whole", 768, **small)
    train("broken", 256, **small)
    opponent.unlink()
    out = cli("--out=broken", "--steps=768", "--workers=1")
    assert weights_of("broken") == weights_of(whole)
    assert "Rating" in out
    assert "Score from" not in out
    assert len(saved(whole / "latest.pkl")["league"]["pool"]) == 1


def test_mistakes_with_an_opponent_are_refused(refused):
    assert "does not exist" in refused("--opponent", "nobody")
    assert "--self-play" in refused("--opponent", "pretrained", "--self-play", "0.2")


def test_an_old_run_goes_on_without_duels():
    folder = Path(shutil.copytree(DATA / "format-2", "run"))
    settings = pgpong.load(train(folder, pgpong.load(folder).steps + 1)).settings
    assert (settings.self_play, settings.average, settings.no_ops) == (0, 0, 0)


def test_max_pooling_shows_the_last_two_frames():
    game, longer = VariedPong("PongNoFrameskip-v4"), 0
    game.start(np.random.default_rng(2))
    for _ in range(60):
        *_, before, now = (frames.court(game.ale.getScreen()) for _ in game.frames(2))
        assert np.array_equal(frames.court(game.screen), before | now)
        longer += (before > now).any()
    assert longer > 10


@pytest.mark.parametrize(("difficulty", "mode"), [(1, 0), (2, 1), (3, 1)])
def test_the_switches_are_gymnasiums(difficulty, mode):
    game = Pong("PongNoFrameskip-v4", difficulty, mode)
    game.start(np.random.default_rng(0))
    switches = {"difficulty": difficulty, "mode": mode, "repeat_action_probability": 0}
    with gym.make("ALE/Pong-v5", **switches) as env:
        env.reset(seed=0)
        for action in np.random.default_rng(1).choice([0, 2, 3], 150).tolist():
            frame, reward, *_ = env.step(action)
            assert game.step(action) == reward
            assert np.array_equal(game.picture(), frame)
