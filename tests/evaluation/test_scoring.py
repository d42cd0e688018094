import json
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest
from conftest import DATA, SMALL, train

import pgpong
from pgpong.evaluation.intervals import margin

WEAK = DATA / "format-1/fast"


@pytest.mark.parametrize(
    ("count", "t"), [(3, 4.303), (7, 2.447), (10, 2.262), (30, 2.045), (100, 1.984)]
)
def test_the_interval_matches_a_table_of_students_t(count, t):
    values = np.arange(count, dtype=float)
    assert margin(values.tolist()) == pytest.approx(t * values.std(ddof=1) / count**0.5, rel=0.002)


def test_eval_is_the_same_on_any_number_of_workers(cli):
    alone, shared = (
        json.loads(cli("eval", "pretrained", "--games=2", "--json", "--workers", n)) for n in (0, 2)
    )
    assert alone == shared
    assert [alone[key] for key in ("agent", "games", "won", "env")] == [
        "pretrained",
        2,
        2,
        "ALE/Pong-v5",
    ]
    assert alone["mean"] == np.mean(alone["scores"])


@pytest.mark.parametrize("kind", ["rgb", "grayscale"])
def test_the_pretrained_agent_wins_in_stock_gymnasium(kind):
    agent, score, over = pgpong.load(), 0, False
    with gym.make("ALE/Pong-v5", obs_type=kind) as env:
        frame, _ = env.reset(seed=0)
        while not over:
            frame, reward, over, _, _ = env.step(agent.act(frame))
            score += reward
    assert score > 15


def test_an_agent_plays_its_own_game_and_says_which(cli):
    folder = train("run", 0, env="Pong-v4", **SMALL)
    assert pgpong.evaluate(folder, games=1).env == "Pong-v4"
    assert "Pong-v4" in cli("record", folder, "--out=a.gif", "--seconds=0.1")
    assert "Whole games of Pong-v0" in cli("eval", folder, "--games=1", "--env=Pong-v0")


def test_one_agent_can_be_scored_in_two_threads():
    agent = pgpong.load(DATA / "save_python2.p")

    def play(seed):
        return pgpong.evaluate(agent, games=1, seed=seed).results

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(play, [0, 1])) == [play(0), play(1)]


def test_any_object_with_reset_and_act_can_be_scored_and_shown():
    class Mine:
        inner, resets = pgpong.load(WEAK), 0

        def reset(self):
            self.resets += 1
            self.inner.reset()

        def act(self, frame):
            assert frame.shape == (210, 160, 3)
            return np.int64(self.inner.act(frame))

    mine = Mine()
    score = pgpong.evaluate(mine, games=2)
    assert score.results == pgpong.evaluate(WEAK, games=2, workers=0).results
    assert (score.as_dict()["agent"], mine.resets) == ("Mine", 2)
    assert pgpong.show(mine, seconds=0.2).save("mine.mp4").read_bytes()[4:8] == b"ftyp"


def test_agents_are_compared_game_by_game(cli):
    words = ["eval", WEAK, DATA / "save_python2.p", WEAK, "--games=3", "--workers=0"]
    words.append("--env=ALE/Pong-v5")
    first, other, same = json.loads(cli(*words, "--json"))
    gaps = np.subtract(other["scores"], first["scores"])
    half = 4.303 * gaps.std(ddof=1) / 3**0.5
    assert other["difference_interval"] == pytest.approx(
        [gaps.mean() - half, gaps.mean() + half], abs=1e-3
    )
    assert (same["difference_interval"], other["env"]) == ([0, 0], "ALE/Pong-v5")
    assert "+0.00 ± 0.00" in cli("eval", WEAK, WEAK, "--games=2", "--workers=0")


def test_a_strong_agent_beats_a_blank_one_from_either_side(cli):
    words = ["versus", "pretrained", train("blank", 0, **SMALL), "--games=2", "--json"]
    result = json.loads(cli(*words))
    assert (result["games"], result["won"]) == (2, 2)
    assert min(result["scores"]) > 10
