"""Where training begins: afresh, from another agent's weights, or from the last save."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pgpong import checkpoint
from pgpong.checkpoint import Checkpoint
from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.plumbing.agents import Agent
from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.options import checked, choose_settings, spell
from pgpong.settings import Settings

SHAPE = ("split", "pools", "hidden")  # The settings that weights are tied to.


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


def new_run(given: Mapping[str, Any], parent: Agent | None) -> Run:
    settings = new_settings(given, parent)
    run = Run.start(settings, LEARNERS[settings.recipe].OUTPUTS)
    if parent is not None:
        for name, w in run.network.weights.items():
            old = parent.network.weights[name][:, : w.shape[1]]
            w[:] = 0  # A value output that the parent lacks starts with no opinion.
            w[:, : old.shape[1]] = old
    return run


def resumed_run(
    given: Mapping[str, Any], parent: Agent | None, saved: Checkpoint, folder: Path
) -> Run:
    fix = "Drop that flag to carry on, or start a new run with --out and another folder."
    refuse_changes(given, Settings(**saved["settings"]), f"The run in {folder}", fix)
    if parent is not None and parent.name != saved.get("started_from"):
        origin = saved.get("started_from") or "scratch"
        raise PgpongError(
            f"The run in {folder} started from {origin}, not from {parent.name}. {fix}"
        )
    return checkpoint.restore(saved)
