from itertools import pairwise

import numpy as np
import pytest
from conftest import dense, new_run, random_court, random_inputs

from pgpong import frames, inputs
from pgpong.frames import Frame
from pgpong.learners import LEARNERS
from pgpong.options.checks import choose_settings
from pgpong.sparse import InputTable

PLACES = {"offsets": 0}


def encoder(**settings):
    return inputs.encoder(choose_settings(settings))


@pytest.mark.parametrize("stack", [False, True])
@pytest.mark.parametrize("pools", [(1,), (2, 4, 8, 16), (5, 80)])
def test_pooling_is_the_maximum_over_each_cell(pools, stack):
    rng, places = np.random.default_rng(0), encoder(pools=pools, stack=stack, **PLACES)
    for _ in range(10):
        now, before = random_court(rng), random_court(rng)
        image = np.array([now, before] if stack else [now & ~before, before & ~now])
        grids = [image.reshape(2, 80 // p, p, 80 // p, p).max(axis=(2, 4)).ravel() for p in pools]
        assert np.array_equal(
            dense(places.encode(Frame(now), Frame(before)), places.size), np.hstack(grids)
        )


def test_a_spot_is_the_middle_of_a_things_left_edge():
    court = np.zeros((80, 80), bool)
    court[20:28, 70:72] = court[0:3, 8:10] = True
    court[5, 79] = court[6, 0] = True  # Neighbours in memory, but not on the court.
    assert frames.spots(court) == [(79, 5), (70, 23), (8, 1), (0, 6)]


@pytest.mark.parametrize(
    "given", [{}, {"moves": "up down"}, {"recipe": "dqn"}, {"network": "conv"}], ids=str
)
def test_upside_down_the_agent_does_the_opposite_and_expects_the_same(given):
    run = new_run(hidden=8, mirror=True, **given)
    learner, encoder = LEARNERS[run.settings.recipe], inputs.encoder(run.settings)
    courts = [np.zeros((80, 80), bool) for _ in range(2)]
    for court, (ball, paddle) in zip(courts, [(30, 25), (33, 17)], strict=True):
        court[ball : ball + 2, ball + 30] = court[paddle : paddle + 8, 70:72] = True
    upright = run.network.forward(encoder.encode(*map(Frame, courts), 0))[1]
    flipped = run.network.forward(encoder.encode(*(Frame(c[::-1]) for c in courts), 1))[1]
    up, down, *rest = learner.preferences(upright)
    assert abs(up - down) > 1e-4
    assert learner.preferences(flipped) == pytest.approx([down, up, *rest], abs=1e-6)
    assert learner.value(flipped) == pytest.approx(learner.value(upright), abs=1e-6)


def test_offsets_are_the_same_at_every_height_and_places_are_not():
    def seen(top, ball):
        now, before = np.zeros((2, 80, 80), bool)
        now[top : top + 8, 70:72] = before[top + 2 : top + 10, 70:72] = True
        now[top + ball, 62] = before[top + ball - 1, 60] = True
        both = encoder()
        columns = set(both.encode(Frame(now), Frame(before)).columns.tolist())
        offsets = columns & set(np.unique(both.offsets).tolist())
        return offsets, columns - offsets

    (high, high_places), (low, low_places) = seen(10, 3), seen(51, 3)
    assert high == low != seen(10, 4)[0]
    assert not high_places & low_places


def test_no_two_grids_share_an_input_and_the_last_move_has_its_own():
    both, empty = encoder(last_move=True), Frame(np.zeros((80, 80), bool))
    moves = [both.encode(empty, empty, move).columns for move in range(3)]
    groups = [
        set(np.unique(grid).tolist()) - {-1} for grid in (*both.places.T, *both.offsets.T, *moves)
    ]
    assert sum(map(len, groups)) == len(set().union(*groups))
    assert [len(move) for move in moves] == [1, 1, 1]


def test_grayscale_shows_the_same_court(gym_frames):
    for frame in gym_frames:
        gray = (frame @ [0.299, 0.587, 0.114]).round().astype(np.uint8)
        assert np.array_equal(frames.court(gray), frames.court(frame[..., 0]))
    assert all(frames.court(a[..., 0]).sum() <= 34 for a, _ in pairwise(gym_frames))


@pytest.mark.parametrize(
    "given", [{}, {"recipe": "classic"}, {"split": False}, {"network": "conv"}]
)
def test_acting_and_learning_see_the_same_inputs(given):
    settings = new_run(hidden=1, **given).settings
    steps, size = (
        random_inputs(settings, np.random.default_rng(1), 30),
        inputs.encoder(settings).size,
    )
    table = InputTable.join([InputTable.of(steps[i : i + 3]) for i in range(0, 30, 3)])
    assert np.array_equal(dense(table.matrix(), size), [dense(x, size) for x in steps])
    assert np.array_equal(dense(table[np.array([7, 2])].matrix(), size)[1], dense(steps[2], size))
