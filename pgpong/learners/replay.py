"""Q-learning's replay buffer: the last so many steps, with the newest written over the oldest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgpong.loop import Run
from pgpong.sparse import Floats, Indices, InputTable, widen


class Transitions(NamedTuple):
    """For each step: what was seen and done, what came of it, and where that left the agent."""

    inputs: InputTable
    moves: Indices
    reward: Floats  # The next n rewards, discounted and summed.
    discount: Floats  # For what follows those: gamma ** n, or 0 if the point is over.
    later: InputTable  # What was seen n steps later.


def join(parts: Sequence[Transitions]) -> Transitions:
    return Transitions(
        InputTable.join([part.inputs for part in parts]),
        np.concatenate([part.moves for part in parts]),
        np.concatenate([part.reward for part in parts]),
        np.concatenate([part.discount for part in parts]),
        InputTable.join([part.later for part in parts]),
    )


def as_arrays(steps: Transitions) -> list[NDArray[Any]]:
    """A checkpoint holds only builtins and arrays."""
    inputs, moves, reward, discount, later = steps
    return [inputs.columns, inputs.values, moves, reward, discount, later.columns, later.values]


def from_arrays(arrays: list[NDArray[Any]]) -> Transitions:
    columns, values, moves, reward, discount, later_columns, later_values = arrays
    inputs = InputTable(columns, values)
    later = InputTable(later_columns, later_values)
    return Transitions(inputs, moves, reward, discount, later)


def remember(run: Run, new: Transitions) -> Transitions:
    """Add the newest steps to the run's replay buffer, and return all that it holds."""
    size = run.settings.replay
    arrays = as_arrays(new)
    if "replay" not in run.memory:
        run.memory["replay"] = [np.zeros((size, *a.shape[1:]), a.dtype) for a in arrays]
    buffer = run.memory["replay"]
    slots = np.arange(run.steps - len(new.moves), run.steps) % size
    for i, array in enumerate(arrays):
        buffer[i] = store(buffer[i], slots, array)
    return from_arrays([held[: run.steps] for held in buffer])  # At first, part of it is empty.


def store(held: NDArray[Any], slots: Indices, new: NDArray[Any]) -> NDArray[Any]:
    """`held[slots] = new`, after making room for longer rows or greater numbers."""
    if new.ndim == 2:  # A table of inputs, which is as wide as its busiest step.
        width = max(held.shape[1], new.shape[1])
        held, new = widen(held, width), widen(new, width)
    held = held.astype(np.result_type(held, new), copy=False)
    held[slots] = new
    return held
