"""Products that skip zeros, for the big minibatches of a long run. They change only the speed.

A few steps use few inputs between them, so it is enough to drop the unused columns. Two thousand
steps use half of all the inputs, and then 99 numbers in 100 are still zeros.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


@dataclass
class Entries:
    """The numbers of a matrix that are not zero, in order by row."""

    shape: tuple[int, ...]
    rows: Array
    columns: Array
    values: Array

    @cached_property
    def transposed(self) -> Entries:
        narrow = self.columns.astype(np.min_scalar_type(self.shape[1]))  # It sorts far faster.
        order = narrow.argsort(kind="stable")
        return Entries(self.shape[::-1], self.columns[order], self.rows[order], self.values[order])

    @cached_property
    def groups(self) -> list[tuple[Array, Array, Array]]:
        """Rows with equally many entries make a rectangle, which NumPy can take in one call."""
        lengths = np.bincount(self.rows, minlength=self.shape[0])
        starts = lengths.cumsum() - lengths
        groups = []
        for length in np.unique(lengths):
            rows = (lengths == length).nonzero()[0]
            places = starts[rows, None] + np.arange(length)
            groups.append((rows, self.columns[places], self.values[places]))
        return groups

    def times(self, matrix: Array) -> Array:
        """Each row of the product is a weighted sum of a few rows of `matrix`."""
        product = np.empty((self.shape[0], matrix.shape[1]), np.result_type(self.values, matrix))
        for rows, columns, values in self.groups:
            product[rows] = np.vecmat(values, matrix.take(columns, axis=0))
        return product


class MostlyZeros(np.ndarray[Any, Any]):
    """An ordinary matrix, read-only, which knows where its entries are."""

    entries: Entries | None = None  # An array that is worked out from this one does not know.

    @classmethod
    def of(cls, matrix: Array, entries: Entries) -> Self:
        view = matrix.view(cls)
        view.entries = entries
        view.flags.writeable = False  # The entries would not follow a change.
        return view

    @property
    def T(self) -> Any:
        plain = np.asarray(self).T
        return self.of(plain, self.entries.transposed) if self.entries else plain

    def __matmul__(self, other: Any) -> Any:
        if self.entries and np.ndim(other) == 2 and len(other) == self.shape[1]:
            return self.entries.times(np.asarray(other))
        return np.asarray(self) @ other

    def dot(self, other: Any, out: Any = None) -> Any:
        return self @ other if out is None and np.ndim(other) == 2 else super().dot(other, out)
