"""RMSProp: climb the gradient, with each weight's step scaled by its usual gradient size."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pgpong.network import Gradient, Weights
from pgpong.sparse import Indices, Rows

EPSILON = 1e-5  # Keeps the step finite where the gradient has always been zero.
TINY = 1e-30  # Keeps a mean square from decaying to a subnormal float, which is slow on many CPUs.


@dataclass
class RMSProp:
    mean_square: Weights  # A running mean of each weight's squared gradient.
    last_seen: dict[str, Indices]  # The update at which each row last had a gradient.
    updates: int = 0

    @classmethod
    def start(cls, weights: Weights) -> Self:
        return cls(
            mean_square={name: np.zeros_like(w) for name, w in weights.items()},
            last_seen={name: np.zeros(len(w), np.intp) for name, w in weights.items()},
        )

    def ascend(self, weights: Weights, gradient: Gradient, rate: float, decay: float) -> None:
        """Update `weights` in place.

        A row with no gradient would not move, and its mean square would only decay. So we skip
        it, and make up the decay that it missed when it next appears: the result is the same.
        """
        self.updates += 1
        for name, part in gradient.items():
            rows, g = part if isinstance(part, Rows) else (slice(None), part)
            waited = self.updates - self.last_seen[name][rows]
            self.last_seen[name][rows] = self.updates

            mean_square = self.mean_square[name][rows]
            mean_square *= (decay**waited).astype(g.dtype).reshape(-1, *[1] * (g.ndim - 1))
            mean_square += (1 - decay) * g**2 + TINY
            self.mean_square[name][rows] = mean_square

            weights[name][rows] += rate * g / (np.sqrt(mean_square) + EPSILON)
