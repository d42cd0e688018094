from itertools import pairwise

import numpy as np
import pytest
from conftest import dense, preprocess_2016, random_changes

from pgpong.frames import MOST_CHANGES, NOTHING, PIXELS, Encoding, difference, lit_pixels


def test_plain_encoding_is_the_2016_difference(gym_frames):
    encoding = Encoding()
    for before, now in pairwise(gym_frames):
        changes = difference(lit_pixels(now[..., 0]), lit_pixels(before[..., 0]))
        assert len(changes) <= MOST_CHANGES
        expected = preprocess_2016(now) - preprocess_2016(before)
        assert np.array_equal(dense(encoding.one(changes), PIXELS), expected)


@pytest.mark.parametrize("pools", [(1,), (2, 4, 8, 16), (5, 80)])
def test_pooling_is_the_maximum_over_each_cell(pools):
    padded, encoding = random_changes(np.random.default_rng(0), 20), Encoding(True, pools)
    images = np.zeros((20, 2 * PIXELS + 1))
    np.put_along_axis(images, padded.astype(int), 1, axis=1)
    grids = [images[:, :-1].reshape(20, 2, 80 // p, p, 80 // p, p).max(axis=(3, 5)) for p in pools]
    expected = np.hstack([grid.reshape(20, -1) for grid in grids])
    assert np.array_equal(dense(encoding.many(padded), encoding.size), expected)


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("pools", [(1,), (2, 16)])
def test_acting_and_learning_see_the_same_input(split, pools):
    padded, encoding = random_changes(np.random.default_rng(1), 30), Encoding(split, pools)
    singly = [dense(encoding.one(row[row != NOTHING]), encoding.size) for row in padded]
    assert np.array_equal(dense(encoding.many(padded), encoding.size), singly)
