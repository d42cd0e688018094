"""Which of the pixels that changed pushed the agent up, and which down."""

import numpy as np

from pgpong.frames import Floats
from pgpong.plumbing.agents import Agent


def saliency(agent: Agent) -> Floats:
    """For each of the agent's latest changes, gradient × input. They add up to output 0."""
    network, changes = agent.network, agent.changes
    d_outputs = np.eye(len(agent.outputs), dtype=np.float32)[0]
    d_hidden = network.backward_to_hidden(agent.hidden, d_outputs)
    x = network.encoding.one(changes)
    pushes = (network.weights["W1"][x.columns] @ d_hidden) * x.values

    # The pixels in one pooled cell share its push equally.
    cells = np.searchsorted(x.columns, network.encoding.table[changes])
    shares = pushes / np.bincount(cells.ravel(), minlength=len(pushes))
    per_change: Floats = shares[cells].sum(axis=1).astype(np.float32)
    return per_change
