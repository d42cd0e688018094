from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from pgpong.gridworld import q_learning, world
from pgpong.gridworld.world import GOAL, SQUARES, START
from pgpong.settings import GridSettings

UP, RIGHT = 0, 1


def learned(**settings):
    settings = replace(GridSettings(), **settings)
    q = q_learning.new_table(settings)
    for _ in q_learning.learn(q, settings):
        pass
    return q


def test_the_first_updates_by_hand():
    settings = GridSettings()
    q, last, before = q_learning.new_table(settings), SQUARES.index((0, 5)), SQUARES.index((1, 5))
    assert q.shape == (26, 4)
    values = []
    for _ in range(50):
        q_learning.update(q, last, RIGHT, settings)
        q_learning.update(q, before, UP, settings)
        values.append((q[last, RIGHT], q[before, UP]))
    assert values[0] == (5, 2.25)
    assert values[-1] == pytest.approx((10, 9))


def test_it_converges_to_value_iteration_while_moving_at_random():
    truth = world.true_values(0.9)
    assert truth[START].max() == pytest.approx(10 * 0.9**9)
    assert np.delete(learned(epsilon=1, episodes=1000) - truth, GOAL, axis=0) == pytest.approx(
        0, abs=0.01
    )


@pytest.mark.parametrize(
    ("settings", "choice", "best"),
    [
        ({}, "the coin", "the goal"),
        ({"start_value": 10}, "the goal", "the goal"),
        ({"gamma": 0.99}, "the coin", "the coin"),
    ],
)
def test_the_three_outcomes_over_many_seeds(settings, choice, best):
    assert {world.destination(learned(seed=seed, **settings)) for seed in range(12)} == {choice}
    assert world.destination(world.true_values(settings.get("gamma", 0.9))) == best


def test_piped_it_prints_the_final_table(cli):
    out = cli("gridworld", "--start-value", 10)
    assert "goes for the goal" in out
    assert "10.00" in out
    assert "\x1b" not in out


def test_the_gif_shows_the_table_changing(cli):
    cli("gridworld", "--episodes", 1, "--out", "table.gif")
    with Image.open("table.gif") as gif:
        first = np.array(gif.convert("RGB"))
        gif.seek(gif.n_frames - 1)
        assert gif.n_frames > 100
        assert (first[:400] != np.array(gif.convert("RGB"))[:400]).any()
