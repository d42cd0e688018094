import re
from pathlib import Path

import numpy as np
import pytest
from conftest import saved, train

import pgpong
from pgpong.cli.main import main
from pgpong.storage import recordings


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out = tmp_path_factory.mktemp("play") / "play.npz"
    assert main(["record", "pretrained", "--games", "2", "--out", str(out)]) == 0
    return out


def test_a_recording_holds_the_games_and_needs_no_pickle(played, refused):
    games, score = recordings.load(played), pgpong.evaluate("pretrained", games=2, workers=0)
    assert [sum(step.reward for step in game) for game in games] == score.scores
    assert [len(game) for game in games] == [game.length for game in score.results]
    agent = pgpong.load()
    assert all(agent.actor.act(step.screen()) == step.action for step in games[0])
    with np.load(played) as arrays:
        assert str(arrays["env"]) == "ALE/Pong-v5"
    assert played.stat().st_size < 60 * sum(map(len, games))
    assert "never replaced" in refused("record", "pretrained", "--out", played)
    assert "--imitate" in refused("eval", played)


def test_a_copy_agrees_with_its_teacher_and_says_where_it_came_from(played, cli, refused):
    out = cli("--imitate", played, "--steps", 0, "--out", "run", "--workers", 0)
    agreed, commonest = map(int, re.findall(r"(\d+)%", out))
    assert agreed > commonest + 15
    assert "imitating" in saved("run/latest.pkl")["started_from"]
    assert pgpong.evaluate("run", games=1).scores[0] > -10
    assert "Copied" not in cli("--imitate", played, "--steps", 1, "--out", "run", "--workers", 0)
    assert "from scratch" in refused("--imitate", played, "--out", train("plain", 0, hidden=1))
    assert "has none" in refused("--imitate", played, "--recipe", "dqn")


@pytest.mark.parametrize("settings", [{"network": "conv"}, {"recipe": "classic", "hidden": 8}])
def test_a_recording_serves_any_network(played, settings):
    recordings.save(recordings.load(played)[0][:200], "ALE/Pong-v5", Path("short.npz"))
    taught, plain = (
        pgpong.load(train(out, 0, imitate=files, **settings)).network.weights
        for out, files in (("taught", "short.npz"), ("plain", None))
    )
    assert not any(np.array_equal(w, plain[name]) for name, w in taught.items())


def test_a_recording_of_another_pong_is_copied_and_one_of_another_game_is_not(played, cli, refused):
    steps = recordings.load(played)[0][:100]
    recordings.save(steps, "Pong-v0", Path("old.npz"))
    recordings.save(steps, "ALE/Breakout-v5", Path("bricks.npz"))
    assert "not of Pong: its 'env' is 'ALE/Breakout-v5'" in refused(
        "--imitate", played, "bricks.npz"
    )
    out = cli("--imitate", "old.npz", "--steps", 0, "--workers", 0)
    assert "old.npz was played on Pong-v0, and this run plays ALE/Pong-v5." in out


def test_the_limit_on_steps_holds_for_all_the_recordings_together(played, refused, monkeypatch):
    monkeypatch.setattr(recordings, "MOST_STEPS", len(recordings.Recording.read(played)))
    assert "the recordings have" in refused("--imitate", played, played, "--workers=0")


def with_every_point(reward, steps):
    return [step._replace(reward=reward * abs(step.reward)) for step in steps]


@pytest.mark.parametrize(("lag", "reward", "found"), [(0, -1, []), (3, -1, ["3"]), (3, 1, [])])
def test_moves_are_taken_to_be_late_only_if_they_win_nothing(played, cli, lag, reward, found):
    game = with_every_point(reward, recordings.load(played)[0][:2000])
    late = [now._replace(action=then.action) for now, then in zip(game[lag:], game, strict=False)]
    recordings.save(late, "ALE/Pong-v5", Path("late.npz"))
    out = cli("--imitate", "late.npz", "--steps", 0, "--workers", 0)
    assert re.findall(r"the frame (\d) steps before", out) == found


@pytest.mark.parametrize("moves", [("up", "down"), ("up", "down", "stay")])
@pytest.mark.parametrize(("reward", "doubt"), [(1, 0), (0, 0), (-1, 0.6)])
def test_the_moves_of_a_lost_rally_are_only_partly_believed(played, moves, reward, doubt):
    rally = [step._replace(action=2, reward=0) for step in recordings.load(played)[0][100:1100]]
    rally[-1] = rally[-1]._replace(reward=reward)
    recordings.save(rally, "ALE/Pong-v5", Path("up.npz"))
    agent = pgpong.load(train("run", 0, imitate="up.npz", moves=moves, mirror=False))
    chances = [agent.chance_of_up for step in rally if agent.actor.act(step.screen()) is not None]
    assert np.mean(chances) == pytest.approx(1 - doubt + doubt / len(moves), abs=0.05)
