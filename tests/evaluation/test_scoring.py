import json
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest
from conftest import DATA, SMALL, train

import pgpong
from pgpong.evaluation import comparison
from pgpong.evaluation.intervals import margin
from pgpong.evaluation.matches import Match
from pgpong.evaluation.variant import Variant

WEAK = DATA / "format-1/fast"


class Still:
    def reset(self):
        self.steps = 0

    def act(self, frame):
        return 0


@pytest.mark.parametrize(
    ("count", "t"), [(3, 4.303), (7, 2.447), (10, 2.262), (30, 2.045), (100, 1.984)]
)
def test_the_interval_matches_a_table_of_students_t(count, t):
    values = np.arange(count, dtype=float)
    assert margin(values.tolist()) == pytest.approx(t * values.std(ddof=1) / count**0.5, rel=0.002)


def test_eval_is_the_same_on_any_number_of_workers(cli):
    words = ["eval", WEAK, "--games=2", "--json", "--workers"]
    alone, shared = (json.loads(cli(*words, n)) for n in (0, 2))
    assert alone == shared
    assert alone["agent"] == str(WEAK / "best.pkl")
    assert (alone["games"], alone["distinct_games"], alone["env"]) == (2, 2, "ALE/Pong-v5")
    assert alone["mean"] == np.mean(alone["scores"])
    assert alone["points_won"] - alone["points_lost"] == sum(alone["scores"])


def test_the_pretrained_agent_wins_in_stock_gymnasium():
    agent, score, over = pgpong.load(), 0, False
    with gym.make("ALE/Pong-v5") as env:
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
    words = ["eval", WEAK, DATA / "save_python2.p", "--games=2", "--workers=0"]
    first, other = json.loads(cli(*words, "--env=ALE/Pong-v5", "--json"))
    gaps = np.subtract(other["scores"], first["scores"])
    half = 12.706 * gaps.std(ddof=1) / 2**0.5
    assert other["difference_interval"] == pytest.approx(
        [gaps.mean() - half, gaps.mean() + half], abs=1e-3
    )
    assert other["env"] == "ALE/Pong-v5"
    assert "+0.00 ± 0.00" in cli("eval", WEAK, WEAK, "--games=2", "--workers=0")


def test_agents_of_different_games_are_not_compared_on_the_firsts(refused):
    train("small", 0, difficulty=2, **SMALL)
    for command in ("eval", "versus", "tournament"):
        assert "--env" in refused(command, WEAK, DATA / "save_python2.p")
        assert "--difficulty: 0 or 2" in refused(command, "small", WEAK)


def test_the_switches_are_the_agents_own_unless_given():
    class Measured(Exception):
        pass

    class Measurer(Still):
        def act(self, frame):
            self.steps += 1
            if self.steps == 20:
                raise Measured(np.count_nonzero(frame[34:194, 141, 1] != frame[12, 80, 1]))
            return 0

    def paddle_height(play, *others, **switches):
        with pytest.raises(Measured) as measured:
            play(Measurer(), *others, **switches)
        return measured.value.args[0]

    small = pgpong.load(train("small", 0, difficulty=3, mode=1, **SMALL))
    assert str(Variant.of(small)) == "ALE/Pong-v5, difficulty 3, mode 1"
    assert Variant.of(small, difficulty="0") == Variant(mode=1)
    assert (Variant.of(small).pong().difficulty, Variant.of(small).pong().mode) == (3, 1)
    assert paddle_height(pgpong.evaluate) == 16
    assert paddle_height(pgpong.evaluate, difficulty=2) == 8
    for play in (pgpong.versus, pgpong.tournament):
        assert paddle_height(play, small) == 8
        assert paddle_height(play, small, difficulty=0) == 16


def test_copies_of_one_game_give_no_interval():
    score = pgpong.evaluate(Still(), games=2)
    assert (score.as_dict()["distinct_games"], score.as_dict()["interval"]) == (1, None)
    assert "copies of one game" in str(score)
    assert "±" not in str(score) + comparison.as_text([score, score]).split("\nWhole")[0]
    assert comparison.as_dicts([score, score])[1]["difference_interval"] is None


def test_one_score_from_a_few_no_op_starts_gives_no_interval():
    score = pgpong.evaluate(WEAK, games=5, env="PongNoFrameskip-v4", workers=0)
    facts = score.as_dict()
    assert (facts["scores"], facts["distinct_games"], facts["interval"]) == ([-21] * 5, 3, None)
    assert "no interval" in str(score)


def test_more_copies_do_not_narrow_an_interval():
    assert margin([1, 5, 6] * 10, "abc" * 10) == margin([1, 5, 6])


def test_a_game_with_no_luck_begins_with_no_ops_and_its_copies_are_known():
    class Riser(Still):
        def act(self, frame):
            return 2

    game, waits, fingerprints = Variant("PongNoFrameskip-v4").pong(), set(), {}
    for seed in range(8):
        match = Match(game, Riser(), seed)
        wait = len(game.pause()["joystick"])
        for _ in range(70):
            match.step()
        assert game.lost == 1
        waits.add(wait)
        fingerprints.setdefault(wait % 4, set()).add(match.played().fingerprint)
    assert len(waits) > 4
    assert waits <= set(range(1, 31))
    # The paddle is at the top before the serve, so all that is left of a wait is its phase.
    assert [len(found) for found in fingerprints.values()] == [1] * len(fingerprints)
