import itertools

import numpy as np
import pytest

from pgpong.evaluation.ratings import Tally, margins, ratings


def chance(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def simulated(true, rng, repeats=1):
    """Four games of ten points a pair, in which each rally is played `repeats` times over."""
    games = []
    for i, j in itertools.combinations(range(len(true)), 2):
        for rallies in rng.binomial(10 // repeats, chance(true[i] - true[j]), 4):
            games.append(Tally(i, j, rallies * repeats, 10 - rallies * repeats))
    return games


def test_ten_points_to_one_is_a_lead_of_400():
    assert ratings(2, [Tally(0, 1, 100_000, 10_000)]) == pytest.approx([200, -200], abs=0.1)


def test_the_margin_of_even_games_is_that_of_coin_tosses():
    games = [Tally(0, 1, 50, 50)] * 4
    lead_error = 400 / np.log(10) / np.sqrt(400 / 4)
    assert margins(ratings(2, games), games) == pytest.approx(1.96 * lead_error / 2, rel=0.01)


@pytest.mark.parametrize("players", [2, 5, 30])
@pytest.mark.parametrize("points", [1, 10, 10_000])
def test_a_clean_sweep_has_finite_ratings_in_order(players, points):
    games = [Tally(i, j, points, 0) for i, j in itertools.combinations(range(players), 2)] * 2
    rated = ratings(players, games)
    assert (np.diff(rated) < 0).all()
    assert rated == pytest.approx(-rated[::-1], abs=0.01)
    assert (margins(rated, games) > 0).all()
    assert np.isfinite(margins(rated, games)).all()


def test_no_points_give_even_ratings_and_no_interval():
    games = [Tally(0, 1, 0, 0)] * 4
    assert ratings(2, games).tolist() == [0, 0]
    assert margins(np.zeros(2), games) is None


def test_the_order_of_the_players_changes_nothing():
    rng = np.random.default_rng(0)
    games, order = simulated([0, 100, 500, -50], rng), rng.permutation(4)
    renumbered = [Tally(order[j], order[i], lost, won) for i, j, won, lost in games]
    assert ratings(4, renumbered)[order] == pytest.approx(ratings(4, games))


@pytest.mark.parametrize("repeats", [1, 5])
@pytest.mark.parametrize("true", [[-50, 50], [-500, -100, 0, 150, 450]])
def test_the_interval_holds_the_truth_even_when_rallies_repeat(true, repeats):
    rng, held = np.random.default_rng(0), []
    for _ in range(200):
        games = simulated(true, rng, repeats)
        rated = ratings(len(true), games)
        held.append(abs(rated - true) <= margins(rated, games))
    assert np.mean(held) > 0.92
