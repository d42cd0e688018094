"""What the network was shown at the last step, and which of it pushed the agent up or down."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from pgpong import inputs
from pgpong.evaluation.agent import Agent
from pgpong.sparse import Floats, Indices, Inputs

NUDGE = 1e-6


class Link(NamedTuple):
    """Two spots, and the offset inputs that they turn on."""

    start: tuple[int, int]
    end: tuple[int, int]
    inputs: Indices


def lit_places(agent: Agent) -> Indices:
    """The pixels behind the place inputs, numbered through their channels."""
    actor = agent.actor
    return actor.encoder.pixels(actor.now or actor.before, actor.before)


def links(agent: Agent) -> list[Link]:
    actor = agent.actor
    if not agent.settings.offsets or actor.now is None:
        return []
    cells = actor.encoder.offsets[inputs.pairs(actor.now, actor.before)]
    ends = combinations(actor.now.spots + actor.before.spots, 2)
    return [Link(*end, row[row >= 0]) for end, row in zip(ends, cells, strict=True)]


def lean(agent: Agent, outputs: Floats) -> Floats:
    """How much UP is preferred to DOWN."""
    sides = [move.startswith("up") - move.startswith("down") for move in agent.settings.moves]
    preferred: Floats = agent.learner.preferences(outputs) @ np.array(sides)
    return preferred


def pushes(agent: Agent) -> Floats:
    """For each input, gradient × input of `lean`. Nudging each in turn serves any network."""
    x = agent.actor.inputs
    nudged = x.values * (1 - NUDGE * np.eye(len(x.columns) + 1, len(x.columns)))
    leans = lean(agent, agent.network.forward(Inputs(x.columns, nudged))[1])
    push = np.zeros(agent.actor.encoder.size)
    push[x.columns] = (leans[-1] - leans[:-1]) / NUDGE
    return push


def shared_out(push: Floats, sources: list[Indices]) -> Floats:
    """Each source's push. Sources that turn on the same input share it equally."""
    sharers = np.bincount(np.concatenate([np.zeros(0, int), *sources]), minlength=len(push))
    return np.array([(push[cells] / sharers[cells]).sum() for cells in sources])
