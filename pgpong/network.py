"""The network: inputs → a layer of ReLU units → outputs, and the way back.

It owns its weights. The optimiser, the workers and the checkpoint take whatever `shapes` names.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pgpong.settings import Settings
from pgpong.sparse import Floats, Inputs, Rows

type Weights = dict[str, Floats]
type Gradient = dict[str, Floats | Rows]
type Shapes = dict[str, tuple[int, ...]]


@dataclass
class Network:
    weights: Weights

    DEFAULTS: ClassVar[dict[str, Any]] = {}  # Settings that it needs in place of the recipe's.

    @staticmethod
    def shapes(settings: Settings, inputs: int, outputs: int) -> Shapes:
        return {"W1": (inputs, settings.hidden), "W2": (settings.hidden, outputs)}

    @staticmethod
    def first_values(name: str, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        """Dividing by √fan-in keeps a unit's sum the same size however many terms it has."""
        values: Floats = rng.standard_normal(shape) / np.sqrt(shape[0])
        return values

    def forward(self, x: Inputs) -> tuple[Any, Floats]:
        """Return the activations, which `backward` will need, and the outputs."""
        rows = self.weights["W1"].take(x.columns, axis=0)  # An input of zero adds nothing.
        hidden = np.maximum(x.values.dot(rows), 0)  # (steps, hidden)
        outputs = hidden.dot(self.weights["W2"])  # (steps, outputs)
        return hidden, outputs

    def backward(self, x: Inputs, activations: Any, d_outputs: Floats) -> Gradient:
        """Turn a gradient at the outputs into the gradient at the weights."""
        gradient, _ = self.chain_rule(x, activations, d_outputs)
        return gradient

    def chain_rule(self, x: Inputs, hidden: Any, d_outputs: Floats) -> tuple[Gradient, Floats]:
        """Also return the gradient at the first layer's sums, for any layers that come before."""
        d_w2 = hidden.T @ d_outputs  # (hidden, outputs)
        d_hidden = (d_outputs @ self.weights["W2"].T) * (hidden > 0)  # (steps, hidden)
        d_w1 = x.values.T @ d_hidden  # (columns, hidden)
        return {"W1": Rows(x.columns, d_w1), "W2": d_w2}, d_hidden
