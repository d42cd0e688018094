import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import pgpong
from pgpong.plumbing.matches import margin
from pgpong.plumbing.options import whole


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("--lerning-rate 1", "--learning-rate"),
        ("trian", "train"),
        ("--env ALE/Breakout-v5", "ALE/Pong-v5"),
        ("--recipe ppo", "classic"),
        ("--gamma 1.5", "from 0 to 1"),
        ("--gamma nan", "from 0 to 1"),
        ("--steps -1", "at least 0"),
        ("--steps many", "whole number"),
        ("--minutes inf", "--minutes"),
        ("--workers -1", "--workers"),
        ("--pools 3", "divide 80"),
        ("--recipe classic --clip 0.1", "--recipe fast"),
        ("--recipe dqn --replay 10", "hold a batch"),
        ("--start-from nowhere", "does not exist"),
        ("--start-from pretrained --hidden 3", "--hidden 3"),
        ("eval nowhere.pkl", "does not exist"),
        ("eval .", "no best.pkl"),
        ("eval --games 0", "--games"),
        ("eval --seed -1", "--seed"),
        ("eval --env CartPole-v1", "ALE/Pong-v5"),
        ("record --out game.avi", ".mp4 or .gif"),
        ("record --out nowhere/game.gif", "does not exist"),
        ("record --out game.gif --seconds 0", "--seconds"),
        ("record pretrained --ages --out game.gif", "not a run"),
        ("plot --out a.png", "no run"),
        ("weights --out a.txt", ".png"),
        ("report nowhere", "not a run"),
        ("gridworld --alpha 2", "--alpha"),
        ("gridworld --gamma 1", "--gamma"),
        ("gridworld --epsilon -1", "--epsilon"),
        ("gridworld --out a.png", ".gif"),
        ("sweep learning_rat=1,2", "learning_rate?"),
        ("sweep hidden=8,many", "whole number"),
        ("sweep hidden", "hidden=A,B"),
        ("sweep seed=1,2", "--seeds"),
    ],
)
def test_a_mistake_names_its_fix(refused, line, fix):
    assert fix in refused(*line.split())


def test_python_callers_get_the_same_checks():
    with pytest.raises(pgpong.PgpongError, match="learning_rate"):
        pgpong.train(learningrate=1)
    with pytest.raises(pgpong.PgpongError, match="210, 160, 3"):
        pgpong.load().act(np.zeros((84, 84)))
    assert not list(Path().iterdir())


@pytest.mark.parametrize("text", ["200000", "200_000", "200,000", "2e5", "200k", "0.2M"])
def test_ways_to_write_a_number(text):
    assert whole(text) == 200_000


@pytest.mark.parametrize(
    ("count", "t"), [(3, 4.303), (7, 2.447), (10, 2.262), (30, 2.045), (100, 1.984)]
)
def test_the_interval_matches_a_table_of_students_t(count, t):
    values = np.arange(count, dtype=float)
    assert margin(values.tolist()) == pytest.approx(t * values.std(ddof=1) / count**0.5, rel=0.002)


def test_eval_is_the_same_on_any_number_of_workers(cli):
    alone, shared = (
        json.loads(cli("eval", "--games", 2, "--json", "--workers", n)) for n in (0, 2)
    )
    assert alone == shared
    assert (alone["agent"], alone["games"], alone["won"], alone["env"]) == (
        "pretrained",
        2,
        2,
        "ALE/Pong-v5",
    )
    assert alone["mean"] == np.mean(alone["scores"])


def test_the_pretrained_agent_wins_in_stock_gymnasium():
    agent, score, over = pgpong.load(), 0, False
    with gym.make("ALE/Pong-v5") as env:
        frame, _ = env.reset(seed=0)
        while not over:
            frame, reward, over, _, _ = env.step(agent.act(frame))
            score += reward
    assert score > 10
