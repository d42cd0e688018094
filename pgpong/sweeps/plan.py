"""From what was asked for to a list of trials. Every mistake is refused here, before any work."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from pgpong.options.checks import FIELDS, checked, choose_settings, in_use, known
from pgpong.options.numbers import has_thousands, shown
from pgpong.settings import Settings
from pgpong.storage.folder import RunFolder
from pgpong.system.errors import PgpongError
from pgpong.training.start import refuse_changes

type Variants = Mapping[str, Mapping[str, Any]]  # name: the settings that differ from the recipe's
MOST_TRIALS = 10_000


class Trial(NamedTuple):
    variant: str
    folder: Path
    settings: dict[str, Any]
    steps: int
    games: int  # To score it on.


def combinations(grid: Sequence[str]) -> Variants:
    """Turn words such as `hidden=64,128` into a variant for each combination."""
    axes: dict[str, dict[str, Any]] = {}
    for word in grid:
        name, equals, values = word.partition("=")
        name = known(name.replace("-", "_"))
        if not equals or name in axes:
            raise PgpongError(f"Give {name} once, with its values, as {name}=A,B.")
        axes[name] = {f"{name}={text}": checked(name, text) for text in _split(name, values)}
    choices = itertools.product(*(axis.items() for axis in axes.values()))
    return {
        " ".join(label for label, _ in choice) or Settings.recipe: {
            name: value for name, (_, value) in zip(axes, choice, strict=True)
        }
        for choice in itertools.islice(choices, MOST_TRIALS + 1)
    }


def _split(name: str, values: str) -> list[str]:
    """Commas part the values, so they cannot also stand inside a number."""
    texts, field = values.split(","), FIELDS[name]
    counts_steps = type(field.default) is int and field.metadata["range"][1] > 100_000
    grouped = any(has_thousands(",".join(pair), ",") for pair in itertools.pairwise(texts))
    if any(re.match(r"0\d", text) for text in texts[1:]) or (counts_steps and grouped):
        raise PgpongError(
            f"{name}={values} could mean more than one thing. Commas part the values, "
            "so write numbers without them, such as 50k,100k or 0.001,0.003."
        )
    return texts


def plan(variants: Variants, seeds: range, steps: int, games: int, out: Path) -> list[Trial]:
    if not (isinstance(variants, Mapping) and variants) or not all(
        isinstance(name, str) and isinstance(given, Mapping) for name, given in variants.items()
    ):
        example = '{"wide": {"hidden": 256}}'
        raise PgpongError(f"A sweep needs variants such as {example}, not {shown(variants)}.")
    if len(variants) * len(seeds) > MOST_TRIALS:
        raise PgpongError(f"A sweep may have at most {MOST_TRIALS:,} trials.")
    trials, stems = [], set()
    for name, given in variants.items():
        if "seed" in given:
            raise PgpongError("Choose a sweep's seeds with --seeds and --seed, not as a setting.")
        stem = re.sub(r"[^\w=+.-]+", "_", name).strip("._") or "_"
        if stem.lower() in stems:  # Most laptops' disks do not tell capitals apart.
            raise PgpongError(f"Two variants would share {out / stem}. Give them different names.")
        stems.add(stem.lower())
        for seed in seeds:
            settings = choose_settings({**given, "seed": seed})
            trial = Trial(name, out / stem / f"seed-{seed}", in_use(asdict(settings)), steps, games)
            trials.append(_resumable(trial))
    return trials


def _resumable(trial: Trial) -> Trial:
    if saved := RunFolder(trial.folder).read_if_started():
        stored = Settings(**saved["settings"])
        fix = "Give the sweep the value that it began with, or use another --out."
        refuse_changes(trial.settings, stored, trial.folder, fix)
        rollout = stored.rollout_steps(saved["steps"])
        if saved["steps"] >= trial.steps + stored.games * rollout:
            raise PgpongError(
                f"{trial.folder} is already far past {trial.steps:,} steps. Use another --out."
            )
    return trial
