"""The 2016 script's {'W1': (hidden, 6400), 'W2': (hidden,)}, however a port has saved it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pgpong.checkpoint import FORMAT, Checkpoint
from pgpong.learners import reinforce
from pgpong.settings import ENVS
from pgpong.system.errors import PgpongError

INPUTS, FORK_INPUTS = 6400, 6000  # A popular fork leaves out the bottom five rows.
USUAL_NAMES = ("model", "params", "weights")  # Beside them may lie gradients of the same shapes.

type Arrays = dict[str, np.ndarray]


def as_checkpoint(saved: Any) -> Checkpoint:
    w1, w2 = _layers(_find_network(saved))
    env = saved.get("env") if isinstance(saved, dict) else None
    settings = vars(reinforce.DEFAULTS) | {
        "hidden": len(w1),
        "env": env if isinstance(env, str) and env in ENVS else "Pong-v0",
    }
    weights = {"W1": np.pad(w1.T, ((0, INPUTS - w1.shape[1]), (0, 0))), "W2": w2.reshape(-1, 1)}
    return {"format": FORMAT, "steps": 0, "settings": settings, "weights": weights}


def _candidates(saved: Any, name: str = "") -> Iterator[tuple[str, Arrays]]:
    if isinstance(saved, tuple | list) and saved:
        yield from _candidates(saved[0], name)
    elif isinstance(saved, dict):
        keys = {k: k.decode("latin1") if isinstance(k, bytes) else str(k) for k in saved}
        arrays = {keys[k]: w for k, w in saved.items() if isinstance(w, np.ndarray) and w.ndim}
        if any(w.ndim > 1 for w in arrays.values()):
            yield name, arrays
        for key, value in saved.items():
            yield from _candidates(value, keys[key])


def _find_network(saved: Any) -> Arrays:
    found = list(_candidates(saved))
    if not found:
        raise PgpongError("it holds neither a pgpong checkpoint nor the 2016 script's W1 and W2.")
    likely = [arrays for name, arrays in found if name.lower() in ("", *USUAL_NAMES)]
    if len(found) > 1 and len(likely) != 1:
        names = ", ".join(repr(name[:30]) for name, _ in found[:5])
        raise PgpongError(f"it holds several networks ({names}). Save one of them alone.")
    return likely[0] if likely else found[0][1]


def _layers(arrays: Arrays) -> tuple[np.ndarray, np.ndarray]:
    def refuse(cause: str) -> PgpongError:
        shapes = ", ".join(f"{name[:20]!r} {w.shape}" for name, w in list(arrays.items())[:8])
        return PgpongError(
            f"{cause}. Its arrays are {shapes}; the 2016 ones are (N, 6400) and (N,)."
        )

    named = {name.lower().removeprefix("w").removeprefix("_"): w for name, w in arrays.items()}
    if "3" in named:
        raise refuse("its network has three layers or more")
    if any(name.startswith("b") for name in named):
        raise refuse("its network has biases")
    w1, w2 = named.get("1"), named.get("2")
    if (
        w1 is None
        or w2 is None
        or w1.ndim != 2
        or not w1.size
        or "U" in w1.dtype.kind + w2.dtype.kind
    ):
        raise refuse("it has no W1 and W2")
    if w1.shape[1] not in (INPUTS, FORK_INPUTS) and w1.shape[0] in (INPUTS, FORK_INPUTS):
        w1 = w1.T
    if w1.shape[1] not in (INPUTS, FORK_INPUTS):
        inputs = w1.shape[0] if w1.shape[1] in w2.shape and len(w1) not in w2.shape else w1.shape[1]
        raise refuse(f"its network has {inputs} inputs, from another crop or another task")
    if w2.size != len(w1):
        several = w2.ndim == 2 and len(w1) in w2.shape
        raise refuse(
            f"its network has {w2.size // len(w1)} actions" if several else "W2 does not fit W1"
        )
    return w1, w2
