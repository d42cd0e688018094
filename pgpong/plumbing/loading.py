"""The one loader: any checkpoint or 2016-style weight file, checked and in today's format."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from pgpong.checkpoint import FORMAT, Checkpoint
from pgpong.frames import PIXELS, Encoding
from pgpong.learners import LEARNERS
from pgpong.network import Weights
from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.options import FIELDS, checked
from pgpong.plumbing.unpickle import read_pickle
from pgpong.settings import RECIPES, Settings


def load_checkpoint(path: Path) -> Checkpoint:
    saved = read_pickle(path)
    try:
        is_ours = isinstance(saved, dict) and "format" in saved
        saved = _ours(saved) if is_ours else _from_2016(saved)
        saved["weights"] = _checked_weights(saved["weights"], Settings(**saved["settings"]))
    except PgpongError as error:
        raise PgpongError(f"{path}: {error}") from None
    return saved


def _ours(saved: Checkpoint) -> Checkpoint:
    kinds = {"format": int, "steps": int, "settings": dict, "weights": dict}
    if isinstance(saved["format"], int) and saved["format"] > FORMAT:
        raise PgpongError(
            f"format {saved['format']} is newer than this pgpong's {FORMAT}. Upgrade pgpong."
        )
    for key, kind in kinds.items():
        if not isinstance(saved.get(key), kind):
            raise PgpongError(f"it has no proper {key!r}, so it is not a whole pgpong checkpoint.")
    if saved["settings"].keys() != FIELDS.keys():
        raise PgpongError("its settings are not pgpong's, so it is not a whole pgpong checkpoint.")
    return saved | {
        "settings": {name: checked(name, value) for name, value in saved["settings"].items()}
    }


def _from_2016(saved: Any) -> Checkpoint:
    """The 2016 script's {'W1': (hidden, 6400), 'W2': (hidden,)}, however a port has wrapped it."""
    if isinstance(saved, tuple | list) and saved:
        saved = saved[0]
    if isinstance(saved, dict):
        saved = saved.get("model", saved)
    model = (
        {str(key).removeprefix("W"): w for key, w in saved.items()}
        if isinstance(saved, dict)
        else {}
    )
    w1, w2 = model.get("1"), model.get("2")
    if not (isinstance(w1, np.ndarray) and isinstance(w2, np.ndarray) and w1.ndim == 2):
        raise PgpongError("it holds neither a pgpong checkpoint nor the 2016 script's W1 and W2.")
    if "3" in model:
        raise PgpongError("its network has three layers; pgpong plays two.")
    if any(key.lower().startswith("b") and isinstance(w, np.ndarray) for key, w in model.items()):
        raise PgpongError("its network has biases; the 2016 network has none.")
    if w1.shape[0] == PIXELS != w1.shape[1]:
        w1 = w1.T
    hidden, inputs = w1.shape
    if inputs != PIXELS:
        raise PgpongError(
            f"its network has {inputs} inputs, from another crop; the 2016 one has {PIXELS}."
        )
    if w2.size != hidden:
        if w2.ndim == 2 and hidden in w2.shape and hidden:
            raise PgpongError(
                f"its network has {w2.size // hidden} actions; pgpong plays one output, UP."
            )
        raise PgpongError(f"W2 has shape {w2.shape}, which does not fit {hidden} hidden units.")
    settings = replace(RECIPES["classic"], hidden=hidden)
    weights = {"W1": w1.T, "W2": w2.reshape(hidden, 1)}
    return {"format": FORMAT, "steps": 0, "settings": asdict(settings), "weights": weights}


def _checked_weights(weights: dict[str, Any], settings: Settings) -> Weights:
    inputs, outputs = (
        Encoding(settings.split, settings.pools).size,
        LEARNERS[settings.recipe].OUTPUTS,
    )
    result = {}
    for name, shape in {"W1": (inputs, settings.hidden), "W2": (settings.hidden, outputs)}.items():
        w = weights.get(name)
        found = w.shape if isinstance(w, np.ndarray) else None
        if found != shape or not settings.hidden:
            raise PgpongError(
                f"{name} has the wrong shape: {found}, where its settings need {shape}."
            )
        with np.errstate(over="ignore", invalid="ignore"):
            result[name] = np.array(w, np.float32, order="C")
        if not np.isfinite(result[name]).all():
            raise PgpongError(
                f"{name} is not finite (NaN or infinity), so it cannot play. Use an earlier file."
            )
    return result
