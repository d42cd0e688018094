import numpy as np
import pytest
from conftest import batch_of

from pgpong.storage.history import History, as_score


def history_of(rows, steps=2000):
    history = History()
    for number, (won, lost) in enumerate(rows, 1):
        history.add(
            number * steps, number, batch_of([1] * won + [-1] * lost + [0]), [], lambda: [0] * 4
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


def rated(ratings, steps=100_000):
    history = History()
    for number, rating in enumerate(ratings, 1):
        history.add_duels(number * steps, number, batch_of([1, -1], "rival"), rating)
    return history


def test_duels_are_kept_apart_from_points_against_the_computer():
    history = History()
    batch = batch_of([1, 0]) + batch_of([-1, -1], "rival") + batch_of([-1], "itself") * 2
    history.add(5, 1, batch, [], lambda: [0] * 4)
    history.add_duels(5, 1, batch, -3)
    assert (history.recent_score(), history.rating()) == (21, -3)
    assert history.duels.rows.tolist() == [[5, 1, 0, 2, -3]]


def test_the_rating_is_the_mean_over_the_last_tenth_of_the_run():
    assert rated([0] * 17 + [30, 60, 90]).rating() == 60
    assert History().rating() is None


def test_a_rating_that_falls_or_levels_off_is_noticed():
    rising = (100 * np.log2(np.arange(1, 101))).tolist()
    assert not rated(rising).has_fallen()
    assert not rated(rising).has_levelled_off()
    assert rated(rising + [rising[-1] - 100] * 20).has_fallen()
    assert not rated(rising + [rising[-1]] * 50).has_levelled_off()
    assert rated(rising + [rising[-1]] * 110).has_levelled_off()
