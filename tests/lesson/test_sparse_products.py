"""Skipping the zeros changes no answer, whatever is done with the matrix."""

import numpy as np
import pytest

from pgpong.sparse import MANY_STEPS, Inputs, InputTable
from pgpong.sparse_products import MostlyZeros


def big_matrix(rng, most_lit=12, size=700):
    """Some steps have no inputs at all."""
    steps = []
    for lit in rng.integers(most_lit + 1, size=MANY_STEPS + rng.integers(1, 50)):
        dense = np.zeros(size)
        dense[rng.choice(size, lit)] = rng.choice([-1, 1], lit)
        steps.append(Inputs.of(dense))
    return InputTable.of(steps).matrix().values


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("most_lit", "size"), [(0, 5), (3, 5), (12, 256), (40, 7000)])
def test_its_products_are_the_plain_ones(most_lit, size, dtype):
    rng = np.random.default_rng(size)
    x = big_matrix(rng, most_lit, size)
    assert isinstance(x, MostlyZeros)
    plain = np.array(x)
    weights, slopes = (rng.normal(size=(rows, 4)).astype(dtype) for rows in x.shape[::-1])
    for found, expected in (
        (x.dot(weights), plain @ weights),
        (x.T @ slopes, plain.T @ slopes),
        (x @ weights[:, 0], plain @ weights[:, 0]),
    ):
        assert (type(found), found.dtype) == (np.ndarray, dtype)
        assert np.allclose(found, expected, atol=1e-4)


def test_a_matrix_made_from_it_has_its_own_products():
    rng = np.random.default_rng(0)
    x = big_matrix(rng)
    weights, mask = rng.normal(size=(x.shape[1], 3)), rng.random(x.shape) < 0.5
    for change in (lambda m: m * mask, lambda m: m[::-1], lambda m: m.astype(float) + 1):
        assert np.allclose(change(x).dot(weights), change(np.array(x)) @ weights)
    with pytest.raises(ValueError, match="read-only"):
        x *= mask
    with pytest.raises(ValueError, match="mismatch"):
        x @ np.vstack([weights, weights])
