"""Sparse arrays, the one speed trick that the lesson needs.

The network has thousands of inputs, and at any step all but a few dozen are zero. A zero input
adds nothing to a sum and gives its weights no gradient, so these types leave it out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pgpong.sparse_products import Entries, MostlyZeros

MANY_STEPS = 300  # For fewer, a plain product is quicker than one that skips zeros.

type Floats = NDArray[Any]  # float32 in training, for speed; any float will do.
type Indices = NDArray[Any]


class Inputs(NamedTuple):
    """The network's inputs for one step or for several, without the columns that are all zero."""

    columns: Indices  # (k,) which inputs are kept
    values: Floats  # (k,) or (steps, k)

    @classmethod
    def of(cls, dense: NDArray[Any]) -> Self:
        """From all of one step's inputs, in a vector."""
        columns = dense.astype(bool).nonzero()[0]
        return cls(columns, dense.take(columns).astype(np.float32))


class Rows(NamedTuple):
    """A gradient, without the rows that are all zero."""

    rows: Indices  # (k,) which rows are kept
    values: Floats  # (k, ...)


def add(first: Floats | Rows, second: Floats | Rows) -> Floats | Rows:
    """The sum of two gradients of the same kind."""
    if not (isinstance(first, Rows) and isinstance(second, Rows)):
        return np.add(first, second)  # type: ignore[no-any-return, unused-ignore]
    rows, place = compact(np.concatenate([first.rows, second.rows]))
    values = np.zeros((len(rows), *first.values.shape[1:]), first.values.dtype)
    values[place[: len(first.rows)]] = first.values
    values[place[len(first.rows) :]] += second.values
    return Rows(rows, values)


def compact(indices: Indices) -> tuple[Indices, Indices]:
    """Which numbers occur, and where each index stands among those: a quick `np.unique`."""
    used = np.bincount(indices) > 0
    return used.nonzero()[0], (used.cumsum() - 1)[indices]


@dataclass
class InputTable:
    """The inputs of many steps, to learn from later. Short rows are filled up with zeros."""

    columns: Indices  # (steps, width)
    values: Floats  # (steps, width)

    @classmethod
    def of(cls, steps: Sequence[Inputs]) -> Self:
        columns, values = map(np.concatenate, zip(*steps, strict=True))
        lengths = np.array([len(x.columns) for x in steps])
        filled = np.arange(lengths.max()) < lengths[:, None]
        whole_number = np.min_scalar_type(columns.max(initial=0))
        table = cls(np.zeros(filled.shape, whole_number), np.zeros(filled.shape, np.float16))
        table.columns[filled], table.values[filled] = columns, values
        return table

    @classmethod
    def join(cls, tables: Sequence[InputTable]) -> Self:
        width = max(table.columns.shape[1] for table in tables)
        columns = np.concatenate([widen(table.columns, width) for table in tables])
        return cls(columns, np.concatenate([widen(table.values, width) for table in tables]))

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, steps: slice | Indices) -> InputTable:
        return InputTable(self.columns[steps], self.values[steps])

    def matrix(self) -> Inputs:
        """All of its steps at once, as the network takes them."""
        filled = self.values != 0
        columns, place = compact(self.columns[filled].astype(np.intp))
        values = np.zeros((len(self), len(columns)), np.float32)
        steps, lit = filled.nonzero()[0], self.values[filled].astype(np.float32)
        values[steps, place] = lit
        if len(self) > MANY_STEPS:
            values = MostlyZeros.of(values, Entries(values.shape, steps, place, lit))
        return Inputs(columns, values)


def widen(array: NDArray[Any], width: int) -> NDArray[Any]:
    """Add columns of zeros, up to `width`."""
    missing = np.zeros((len(array), width - array.shape[1]), array.dtype)
    return np.hstack([array, missing]) if missing.shape[1] else array
