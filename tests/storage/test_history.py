import numpy as np
import pytest

from pgpong.storage.history import History, as_score


def history_of(rows, steps=2000):
    history = History()
    for number, (won, lost) in enumerate(rows, 1):
        history.add(
            number * steps, number, np.array([1] * won + [-1] * lost + [0]), [], lambda: [0] * 4
        )
    return history


def test_a_share_of_points_is_read_as_a_score():
    assert as_score(np.array([0, 1 / 3, 0.5, 21 / 22, 1])) == pytest.approx([-21, -10.5, 0, 20, 21])


def test_the_score_is_that_of_the_last_hundred_points():
    history = history_of([(0, 50)] * 4 + [(40, 10)] * 2)
    assert history.recent_score() == pytest.approx(21 * 60 / 80)
    assert History().recent_score() is None


def test_beating_the_computer_takes_most_of_a_hundred_points():
    assert history_of([(9, 1)] * 9).beats_computer() is None
    assert history_of([(25, 25)] * 9).beats_computer() is None
    assert history_of([(10, 40), (20, 30), (30, 20), (21, 29), (40, 10)]).beats_computer() == 3


def test_the_table_of_points_stays_small_and_loses_none():
    history = history_of([(2, 1)] * 5000, steps=50_000)
    assert len(history.points) < 1700
    assert (history.points["won"].sum(), history.points["lost"].sum()) == (10_000, 5000)
