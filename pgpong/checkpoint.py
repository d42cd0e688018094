"""Checkpoints: a run, as a pickle of nothing but builtins and NumPy arrays."""

import pickle
from dataclasses import asdict
from typing import Any

from pgpong.loop import Learner, Run, network_of
from pgpong.rmsprop import RMSProp
from pgpong.settings import Settings

FORMAT = 2

type Checkpoint = dict[str, Any]


def for_playing(run: Run) -> Checkpoint:
    settings, weights = asdict(run.settings), run.network.weights
    return {"format": FORMAT, "steps": run.steps, "settings": settings, "weights": weights}


def for_resuming(run: Run) -> Checkpoint:
    """Weights are not enough: without the optimiser's memory, the next steps would be too big."""
    return for_playing(run) | {"optimiser": vars(run.optimiser), "memory": run.memory}


def restore(saved: Checkpoint, learner: Learner) -> Run:
    settings = Settings(**saved["settings"])
    network = network_of(settings, learner, saved["weights"])
    return Run(settings, network, RMSProp(**saved["optimiser"]), saved["steps"], saved["memory"])


def to_bytes(saved: Checkpoint) -> bytes:
    return pickle.dumps(saved, protocol=5)
