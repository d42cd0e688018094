import numpy as np
import pytest
from conftest import DATA, train

import pgpong
from pgpong import frames
from pgpong.atari.emulator import Pong
from pgpong.evaluation.matches import Match
from pgpong.plots import behaviour, units, weights


@pytest.fixture(autouse=True)
def smaller(monkeypatch):
    monkeypatch.setattr(weights, "STEPS", 200)
    monkeypatch.setattr(behaviour, "XS", range(108, 140, 4))


def images(figure):
    """By each panel's title. Where two rows share a title, the first row's comes first."""
    found = {}
    for axes in figure.axes:
        found.setdefault(axes.get_title(), []).extend(image.get_array() for image in axes.images)
    return found


def test_a_staged_court_has_the_shapes_and_columns_of_a_real_one():
    match = Match(Pong("ALE/Pong-v5"), pgpong.load(DATA / "save_python2.p"), 0)
    courts = (frames.court(match.game.screen) for _ in match)
    real = next(court for court in courts if court.sum() == 34)  # Two whole paddles, and the ball.
    _, (x, y), _ = frames.spots(real)
    staged = frames.court(behaviour.staged(2 * x, 2 * y))
    assert frames.spots(staged)[1] == (x, y)
    assert np.array_equal(staged.sum(axis=0), real.sum(axis=0))


def test_a_trained_agent_goes_to_the_ball_and_fears_one_that_it_cannot_reach():
    drawn = images(pgpong.weights("pretrained/snapshots/000010001866.pkl"))
    moves, values = drawn["The ball is flying level →"]
    assert moves[4:14].mean() > 0.5
    assert moves[-14:-4].mean() < -0.5
    assert values[2:8, -1].mean() < min(0, values[18:22, -1].mean())
    (lean,) = drawn["A ball here tells it to…"]
    assert lean[:12, 10:19].mean() > 0 > lean[21:, 10:19].mean()


def test_a_2016_units_picture_is_its_weights():
    agent = pgpong.load(DATA / "save_python2.p")
    assert np.array_equal(units.unit_images(agent, [2]).ravel(), agent.network.weights["W1"][:, 2])
    agent.network.weights["W2"][:, 0] = [0.01, -50, 1]
    drawn = images(pgpong.weights(agent))
    assert list(drawn)[3:] == ["Unit 1 votes down", "Unit 2 votes up", "Unit 0 votes up"]
    (moves,) = drawn["The ball is rising ↗"]  # It has no critic, and it samples.
    assert 0 < np.abs(moves).mean() < 1


def test_a_q_learners_map_has_its_values():
    moves, values = images(pgpong.weights(DATA / "format-1/dqn"))["The ball is rising ↗"]
    assert set(moves.flat) <= {-1, 1}
    assert np.ptp(values) > 0


def test_a_convolutions_picture_has_its_filters():
    agent = pgpong.load(train("conv", 0, network="conv"))
    drawn = images(pgpong.weights(agent))
    (sheet,) = next(found for title, found in drawn.items() if "16 filters" in title)
    assert np.allclose(sheet[:8, 9:17], agent.network.weights["C1"][::2, 1].reshape(8, 8))
