"""The networks, the policy and RMSProp against their textbook forms."""

import numpy as np
import pytest
from conftest import assert_is_gradient, dense, dense_gradient, in_float64, new_run, random_inputs

from pgpong import convolution, inputs, policy
from pgpong.convolution import Layer
from pgpong.rmsprop import RMSProp
from pgpong.sparse import Inputs, InputTable, Rows

STEPS = 12


def network_and_inputs(seed, **settings):
    rng, run = np.random.default_rng(seed), new_run(hidden=5, seed=seed, **settings)
    x = InputTable.of(random_inputs(run.settings, rng, STEPS)).matrix()
    x = Inputs(x.columns, x.values.astype(float))
    return in_float64(run.network), x, dense(x, inputs.encoder(run.settings).size), rng


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("settings", [{}, {"recipe": "classic"}, {"network": "conv"}], ids=str)
def test_every_layer_by_finite_differences(settings, seed):
    network, x, _, rng = network_and_inputs(seed, **settings)
    activations, outputs = network.forward(x)
    d_outputs = rng.normal(size=outputs.shape)
    gradient = network.backward(x, activations, d_outputs)
    assert gradient.keys() == network.weights.keys()
    assert_is_gradient(
        gradient, lambda: (network.forward(x)[1] * d_outputs).sum(), network.weights, rng
    )


@pytest.mark.parametrize(
    "layers",
    [convolution.LAYERS, {"C1": Layer(5, 3, 4), "C2": Layer(3, 1, 2), "C3": Layer(2, 3, 3)}],
    ids=["as shipped", "strides that do not divide the sizes"],
)
@pytest.mark.parametrize("seed", range(2))
def test_skipping_empty_patches_changes_nothing(seed, layers, monkeypatch):
    monkeypatch.setattr(convolution, "LAYERS", layers)
    network, x, images, rng = network_and_inputs(seed, network="conv", mirror=False)
    weights = network.weights
    maps = convolution.convolve(weights, np.moveaxis(images.reshape(STEPS, 2, 80, 80), 1, -1))
    hidden = np.maximum(maps[-1].reshape(STEPS, -1) @ weights["W1"], 0)
    expected = hidden @ weights["W2"]
    activations, outputs = network.forward(x)
    assert np.allclose(outputs, expected)

    d_outputs = rng.normal(size=outputs.shape)
    d_hidden = (d_outputs @ weights["W2"].T) * (hidden > 0)
    d_map = (d_hidden @ weights["W1"].T).reshape(maps[-1].shape)
    textbook = convolution.convolve_backward(weights, maps, d_map)
    gradient = network.backward(x, activations, d_outputs)
    for name in layers:
        assert textbook[name].any()
        assert np.allclose(gradient[name], textbook[name]), name
    for step in range(STEPS):
        on = x.values[step] != 0
        assert np.allclose(
            network.forward(Inputs(x.columns[on], x.values[step, on]))[1], expected[step]
        )


def test_a_filter_is_the_same_sum_at_every_place():
    network, _, _, rng = network_and_inputs(0, network="conv", mirror=False)
    image = rng.normal(size=(1, 80, 80, 2))
    size, stride, _ = convolution.LAYERS["C1"]
    first = convolution.convolve(network.weights, image)[1]
    patch = image[0, 3 * stride : 3 * stride + size, 5 * stride : 5 * stride + size]
    assert np.allclose(first[0, 3, 5], np.maximum(patch.ravel() @ network.weights["C1"], 0))


def test_an_empty_court_gives_a_convolution_nothing_to_do():
    network, nothing = new_run(network="conv").network, Inputs.of(np.zeros(12_800))
    assert not network.forward(nothing)[1].any()
    x = InputTable.of([nothing] * 2).matrix()
    activations, outputs = network.forward(x)
    gradient = dense_gradient(network.backward(x, activations, outputs + 1), network.weights)
    assert not any(g.any() for g in gradient.values())


@pytest.mark.parametrize("seed", range(5))
def test_rmsprop_skipping_rows_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    weights = {"W": rng.normal(size=(30, 4)), "b": rng.normal(size=4)}
    expected, optimiser = {name: w.copy() for name, w in weights.items()}, RMSProp.start(weights)
    mean_square = {"W": 0, "b": 0}
    for _ in range(200):
        rows = np.flatnonzero(rng.random(30) < np.linspace(0.01, 0.9, 30))
        gradient = {"W": Rows(rows, rng.normal(size=(len(rows), 4))), "b": rng.normal(size=4)}
        optimiser.ascend(weights, gradient, rate=0.01, decay=0.9)
        for name, g in dense_gradient(gradient, weights).items():
            mean_square[name] = 0.9 * mean_square[name] + 0.1 * g**2
            expected[name] += 0.01 * g / (np.sqrt(mean_square[name]) + 1e-5)
    assert all(np.allclose(weights[name], w, rtol=0, atol=1e-10) for name, w in expected.items())


@pytest.mark.parametrize("logits", [[0.7], [1.0, -1.0, 0.3]])
def test_moves_are_drawn_by_their_chances(logits):
    rng, chances = np.random.default_rng(0), policy.chances(np.array(logits))
    odds = np.exp(logits if len(logits) > 1 else [*logits, 0])
    assert chances == pytest.approx(odds / odds.sum())
    drawn = np.bincount([policy.sample(chances, rng) for _ in range(10_000)]) / 10_000
    assert drawn == pytest.approx(chances, abs=0.015)


def test_huge_logits_give_no_warning_and_a_tie_goes_to_the_last_move():
    assert policy.chances(np.array([[-1e3], [1e3]], np.float32)).tolist() == [[0, 1], [1, 0]]
    assert policy.chances(np.array([1e3, 0, -1e3], np.float32)).tolist() == [1, 0, 0]
    assert policy.best(np.array([[0, 0, 0], [2, 1, 0]])).tolist() == [2, 0]


def test_the_rate_halves_and_the_batch_doubles_when_they_say():
    run = new_run(hidden=1, learning_rate=0.5, rate_halves=1000, batch_doubles=2000)
    run.steps = 1000
    assert run.learning_rate == 0.25
    assert [run.settings.growth(n) for n in (0, 1999, 2000, 10_000, 10**9)] == [1, 1, 2, 4, 16]
