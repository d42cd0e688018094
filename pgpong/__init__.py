"""Pong from pixels, by policy gradients, in NumPy.

Start with the two programs in `tutorial/`. Then read in this order: frames, inputs, network,
policy, play, returns, learners/reinforce, rmsprop, loop, checkpoint.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pgpong.api import (
        Agent,
        PgpongError,
        evaluate,
        load,
        plot,
        report,
        show,
        sweep,
        tournament,
        train,
        versus,
        weights,
    )  # fmt: skip

__version__ = "0.5.0"
__all__ = [
    "Agent", "PgpongError", "evaluate", "load", "plot", "report", "show", "sweep", "tournament",
    "train", "versus", "weights",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Import the rest only when it is asked for, so that the lesson stands alone."""
    if name not in __all__:
        raise AttributeError(f"module 'pgpong' has no attribute {name!r}")
    return getattr(import_module("pgpong.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
