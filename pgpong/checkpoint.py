"""Checkpoints: a run, as a pickle of nothing but builtins and NumPy arrays."""

import pickle
from dataclasses import asdict
from typing import Any

from pgpong.loop import Learner, Run, network_of
from pgpong.rmsprop import RMSProp
from pgpong.self_play import League
from pgpong.settings import Settings

FORMAT = 3

type Checkpoint = dict[str, Any]


def for_playing(run: Run) -> Checkpoint:
    settings, weights = asdict(run.settings), run.mean_weights or run.network.weights
    return {"format": FORMAT, "steps": run.steps, "settings": settings, "weights": weights}


def for_resuming(run: Run) -> Checkpoint:
    """Weights are not enough: without the optimiser's memory, the next steps would be too big."""
    return for_playing(run) | {
        "learning_weights": run.network.weights if run.mean_weights else None,
        "optimiser": vars(run.optimiser),
        "memory": run.memory,
        "league": vars(run.league),
    }


def restore(saved: Checkpoint, learner: Learner) -> Run:
    settings, weights = Settings(**saved["settings"]), saved["weights"]
    return Run(
        settings,
        network_of(settings, learner, saved["learning_weights"] or weights),
        RMSProp(**saved["optimiser"]),
        saved["steps"],
        saved["memory"],
        League(**saved["league"]),
        mean_weights=weights if saved["learning_weights"] else {},
    )


def to_bytes(saved: Checkpoint) -> bytes:
    return pickle.dumps(saved, protocol=5)
