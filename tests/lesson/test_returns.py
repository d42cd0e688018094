import numpy as np
import pytest

from pgpong.returns import advantages, normalise, returns


def floats(*values):
    return np.array(values, np.float32)


def test_returns_are_cut_at_each_point():
    assert returns(floats(0, 0, 1, 0, -1, 0), 0.5).tolist() == [0.25, 0.5, 1, -0.5, -1, 0]


def test_advantages_by_hand():
    # Surprises: 0.5 × 0.4 - 0.2 = 0, then 1 - 0.4 = 0.6, then 0.5 × 0.8 - 0.1 = 0.3.
    result = advantages(floats(0, 1, 0), floats(0.2, 0.4, 0.1, 0.8), gamma=0.5, lam=0.5)
    assert result == pytest.approx([0 + 0.25 * 0.6, 0.6, 0.3])


@pytest.mark.parametrize("seed", range(10))
def test_with_lambda_one_an_advantage_is_return_minus_value(seed):
    rng = np.random.default_rng(seed)
    rewards, values = floats(*rng.choice([-1, 0, 0, 0, 1], 49), 1), floats(*rng.normal(size=51))
    expected = returns(rewards, 0.9) - values[:-1]
    assert advantages(rewards, values, 0.9, 1) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_normalised_returns_have_mean_0_and_deviation_1(seed):
    result = normalise(floats(*np.random.default_rng(seed).normal(seed, 1 + seed, 100)))
    assert (result.mean(), result.std()) == pytest.approx((0, 1), abs=1e-5)


@pytest.mark.parametrize("value", [0, 0.1, -1])
def test_equal_returns_normalise_to_zero(value):
    assert not normalise(np.full(1001, value, np.float32)).any()
