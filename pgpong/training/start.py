"""Where training begins: afresh, from another agent's weights, or from the last save."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pgpong import checkpoint
from pgpong.checkpoint import Checkpoint
from pgpong.evaluation.agent import Agent
from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.options.checks import FIELDS, checked, choose_settings, defaults, in_use, spell, typed
from pgpong.self_play import Rival
from pgpong.settings import Settings
from pgpong.storage import migration
from pgpong.system.errors import PgpongError

SHAPE = [name for name, field in FIELDS.items() if field.metadata.get("shapes")]


def refuse_changes(given: Mapping[str, Any], stored: Settings, owner: object, fix: str) -> None:
    for name, value in given.items():
        if (value := checked(name, value)) != (old := getattr(stored, name)):
            raise PgpongError(
                f"{owner} has {spell(name, old)}, but you gave {spell(name, value)}. {fix}"
            )


def new_settings(given: Mapping[str, Any], parent: Agent | None) -> Settings:
    if parent is not None:
        shape = {name: getattr(parent.settings, name) for name in SHAPE}
        asked = {name: given[name] for name in SHAPE if name in given}
        refuse_changes(asked, parent.settings, parent.name, "Drop that flag, or --start-from.")
        given = {"recipe": parent.settings.recipe, **given, **shape}
    return choose_settings(given)


def new_run(settings: Settings, parent: Agent | None) -> Run:
    run = Run.start(settings, LEARNERS[settings.recipe])
    if parent is not None:
        for name, w in run.network.weights.items():
            old = parent.network.weights.get(name, w.copy())
            shared = tuple(slice(min(sizes)) for sizes in zip(w.shape, old.shape, strict=True))
            w[:] = 0  # A value output that the parent lacks starts with no opinion.
            w[shared] = old[shared]
    return run


def seat_opponent(run: Run) -> dict[str, Any] | None:
    """Copy `--opponent` into the run as its one rival, and return that agent's settings."""
    if run.settings.opponent == "computer":
        return None
    opponent = Agent.load(run.settings.opponent)
    run.league.pool.append(
        Rival(steps=opponent.steps, rating=0.0, weights=opponent.network.weights)
    )
    return asdict(opponent.settings)


def resumed_run(
    given: Mapping[str, Any], origin: str | None, saved: Checkpoint, folder: Path
) -> Run:
    fix = "Drop that flag to carry on, or start a new run with --fresh or another --out."
    refuse_changes(given, Settings(**saved["settings"]), f"The run in {folder}", fix)
    if origin is not None and origin != saved.get("started_from"):
        was = saved.get("started_from") or "scratch"
        raise PgpongError(f"The run in {folder} started from {was}, not from {origin}. {fix}")
    return checkpoint.restore(
        migration.with_replay_of_inputs(saved), LEARNERS[saved["settings"]["recipe"]]
    )


def kept_settings(settings: Settings, given: Mapping[str, Any]) -> str | None:
    """What to tell someone whose run resumes with other settings than a new one would have."""
    new = asdict(defaults(settings.recipe, given.get("network")))
    kept = [
        f"{spell(name, value)} (default {typed(new[name])})"
        for name, value in in_use(asdict(settings)).items()
        if name not in given and value != new[name]
    ]
    advice = "To start again with the defaults, add --fresh."
    return f"This run keeps its own settings: {', '.join(kept)}. {advice}" if kept else None
