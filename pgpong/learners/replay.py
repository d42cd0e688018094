"""Q-learning's replay: the last so many steps, with the newest written over the oldest."""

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
    reward: Floats  # Summed over the lookahead, and discounted.
    discount: Floats  # For what follows the lookahead; 0 if the point is over.
    later: InputTable


def join(parts: Sequence[Transitions]) -> Transitions:
    inputs, moves, reward, discount, later = zip(*parts, strict=True)
    arrays = np.concatenate(moves), np.concatenate(reward), np.concatenate(discount)
    return Transitions(InputTable.join(inputs), *arrays, InputTable.join(later))


def as_arrays(steps: Transitions) -> list[NDArray[Any]]:
    """A checkpoint holds only builtins and arrays."""
    inputs, moves, reward, discount, later = steps
    return [inputs.columns, inputs.values, moves, reward, discount, later.columns, later.values]


def remember(run: Run, new: Transitions) -> Transitions:
    """Add the newest steps to the run's replay, and return all that it holds."""
    size, arrays = run.settings.replay, as_arrays(new)
    if "replay" not in run.memory:
        run.memory["replay"] = [np.zeros((size, *a.shape[1:]), a.dtype) for a in arrays]
    held = run.memory["replay"]
    slots = np.arange(run.steps - len(new.moves), run.steps) % size
    for i, array in enumerate(arrays):
        if array.ndim == 2:  # A table of inputs, which is as wide as its busiest step.
            width = max(array.shape[1], held[i].shape[1])
            held[i], array = widen(held[i], width), widen(array, width)
        held[i] = held[i].astype(np.result_type(held[i], array), copy=False)
        held[i][slots] = array
    columns, values, moves, reward, discount, *later = (array[: run.steps] for array in held)
    return Transitions(InputTable(columns, values), moves, reward, discount, InputTable(*later))
