"""The one loader: any checkpoint or 2016-style weight file, checked and in today's format."""

from pathlib import Path
from typing import Any

import numpy as np

from pgpong.checkpoint import FORMAT, Checkpoint
from pgpong.network import Weights
from pgpong.options.checks import FIELDS, checked, weight_shapes
from pgpong.options.numbers import shown
from pgpong.settings import Settings
from pgpong.storage import migration, reading, weights_2016
from pgpong.system.errors import PgpongError

ELSEWHERE = "Open it with the code that wrote it."


def load_checkpoint(path: Path) -> Checkpoint:
    saved = reading.read(path, "a checkpoint: a .pkl, save.p or .npz file, or a run's folder")
    try:
        is_ours = isinstance(saved, dict) and "format" in saved
        saved = _ours(saved) if is_ours else weights_2016.as_checkpoint(saved)
        saved["weights"] = checked_weights(saved["weights"], Settings(**saved["settings"]))
        if isinstance(learning := saved.get("learning_weights"), dict):
            saved["learning_weights"] = checked_weights(learning, Settings(**saved["settings"]))
    except PgpongError as error:
        raise PgpongError(f"{path}: {error}") from None
    return saved


def _ours(saved: Checkpoint) -> Checkpoint:
    if "rewards" in saved:
        raise PgpongError("it is a recording, not an agent. To learn from it: train --imitate.")
    if isinstance(saved["format"], int) and saved["format"] > FORMAT:
        raise PgpongError(
            f"format {saved['format']} is newer than this pgpong's {FORMAT}. Upgrade pgpong."
        )
    for key, kind in {"format": int, "steps": int, "settings": dict, "weights": dict}.items():
        if not isinstance(saved.get(key), kind) or (kind is int and saved[key] < 0):
            raise PgpongError(f"it has no proper {key!r}, so it is not a whole pgpong checkpoint.")
    if saved["format"] == 1:
        saved = migration.from_format_1(saved)
    if saved["format"] == 2:
        saved = migration.from_format_2(saved)
    if opponent := saved.get("opponent_settings"):
        saved = saved | {"opponent_settings": _settings(opponent)}
    return saved | {"settings": _settings(saved["settings"])}


def _settings(stored: dict[str, Any]) -> dict[str, Any]:
    if "recipe" not in stored:
        raise PgpongError("its settings are not pgpong's, so it is not a whole pgpong checkpoint.")
    for name in stored.keys() - FIELDS.keys():
        raise PgpongError(f"it has a setting that this pgpong lacks, {shown(name)}. {ELSEWHERE}")
    return {
        name: checked(name, stored.get(name, field.metadata.get("before", field.default)))
        for name, field in FIELDS.items()
    }


def checked_weights(weights: dict[str, Any], settings: Settings) -> Weights:
    """Exactly the network's arrays. One that it would not use would be lost at the next save."""
    shapes, result = weight_shapes(settings), {}
    for name in weights.keys() - shapes.keys():
        raise PgpongError(f"it has weights that this network lacks, {shown(name)}. {ELSEWHERE}")
    for name, shape in shapes.items():
        w = weights.get(name)
        if not isinstance(w, np.ndarray):
            raise PgpongError(f"it has no {name}, which this network needs. {ELSEWHERE}")
        if w.shape != shape:
            raise PgpongError(
                f"{name} has the wrong shape: {w.shape}, where its settings need {shape}."
            )
        with np.errstate(over="ignore", invalid="ignore"):
            result[name] = np.array(w, np.float32, order="C")
        if not np.isfinite(result[name]).all():
            raise PgpongError(
                f"{name} is not finite (NaN or infinity), so it cannot play. Use an earlier file."
            )
    return result
