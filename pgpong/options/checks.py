"""Checking a run's settings, one at a time and together."""

import difflib
import math
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from pgpong import frames, loop, mirror
from pgpong.learners import LEARNERS
from pgpong.network import Shapes
from pgpong.options.numbers import flag, number, shown, switch
from pgpong.settings import ENVS, MOVES, Settings
from pgpong.system.errors import PgpongError
from pgpong.system.output import command

FIELDS = {field.name: field for field in fields(Settings)}
CHOICES: dict[str, Collection[str]] = {
    "recipe": LEARNERS, "env": ENVS, "network": loop.NETWORKS, "moves": MOVES,
}  # fmt: skip
MOST_VALUES = 10  # In a setting that is a list.
MOST_WEIGHTS = 50_000_000


def spell(name: str, value: Any) -> str:
    """A setting as it is typed on the command line."""
    if isinstance(value, bool):
        return flag(name if value else f"no_{name}")
    return f"{flag(name)} {typed(value)}"


def typed(value: Any) -> str:
    return " ".join(map(str, value or (0,))) if isinstance(value, tuple) else str(value)


def users(name: str) -> list[str]:
    """The recipes that read a setting. One that no learner claims is everybody's."""
    return [recipe for recipe, learner in LEARNERS.items() if name in learner.USES] or [*LEARNERS]


def in_use(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the settings of other recipes, which are stored but have no effect."""
    return {name: value for name, value in settings.items() if settings["recipe"] in users(name)}


def known(name: Any) -> str:
    if name not in FIELDS:
        close = difflib.get_close_matches(str(name), FIELDS, 1)
        listing = command("train", "--help")
        fix = f"Did you mean {close[0]}?" if close else f"`{listing}` lists them."
        raise PgpongError(f"There is no setting called {shown(name)}. {fix}")
    return str(name)


def checked(name: str, value: Any) -> Any:
    """Return one setting's value in its proper type, or refuse it."""
    default = FIELDS[known(name)].default
    if name == "opponent" and isinstance(value, os.PathLike):
        return os.fspath(value)
    if not isinstance(default, tuple):
        return _one(name, value, type(default))
    given = value if isinstance(value, list | tuple) else [value]
    items = [
        p
        for v in given
        for p in (re.split(r"[,+ ]+", v.strip(" ,")) if isinstance(v, str) else [v])
    ]
    if len(items) > MOST_VALUES:
        raise PgpongError(f"{flag(name)} takes at most {MOST_VALUES} values.")
    kind = str if name in CHOICES else type(default[0]) if default else int
    values = tuple(_one(name, item, kind) for item in items)
    if name == "moves" and not 2 <= len(values) == len(set(values)):
        raise PgpongError("--moves takes two or more different moves, such as up down stay.")
    if name == "pools" and (not values or any(frames.SIDE % size for size in values)):
        raise PgpongError(f"--pools takes sizes that divide {frames.SIDE}, such as 2 4 8 16.")
    return tuple(sorted(set(values) - {0})) if name in ("pools", "offsets") else values


def _one(name: str, value: Any, kind: type) -> Any:
    if kind is bool:
        return switch(name, value)
    if kind is not str:
        return number(name, value, kind, *FIELDS[name].metadata["range"])
    if not isinstance(value, str) or value not in CHOICES.get(name, [value]):
        fix = f"Use one of {', '.join(CHOICES[name])}." if name in CHOICES else "Give text."
        raise PgpongError(f"{flag(name)} cannot be {shown(value)}. {fix}")
    return value


def defaults(recipe: str, network: str | None = None) -> Settings:
    """The recipe's own settings, with what its network needs laid on top."""
    base = replace(LEARNERS[recipe].DEFAULTS, recipe=recipe)
    network = network or base.network
    return replace(base, network=network, **loop.NETWORKS[network].DEFAULTS)


def choose_settings(given: Mapping[str, Any]) -> Settings:
    given = {name: checked(name, value) for name, value in given.items()}
    base = defaults(given.get("recipe", Settings.recipe), given.get("network"))
    settings = replace(base, **given)
    for name in given.keys() - in_use(asdict(settings)).keys():
        if given[name] != getattr(base, name):
            only = " or ".join(users(name))
            raise PgpongError(
                f"{flag(name)} has no effect on {settings.recipe}. Drop it, or use --recipe {only}."
            )
    if settings.opponent != "computer":
        for name in ("self_play", "self_play_after", "mode"):
            if getattr(settings, name) not in (0, getattr(base, name)):
                raise PgpongError(f"{flag(name)} has no effect with --opponent. Drop one of them.")
    weight_shapes(settings)
    return settings


def weight_shapes(settings: Settings) -> Shapes:
    """The network's, if it and the learner can work with these settings."""
    learner = LEARNERS[settings.recipe]
    try:
        learner.check(settings)
        if settings.mirror:
            mirror.opposite_moves(settings)
        shapes = loop.weight_shapes(settings, learner)
    except ValueError as error:
        raise PgpongError(str(error)) from None
    if (count := sum(map(math.prod, shapes.values()))) > MOST_WEIGHTS:
        raise PgpongError(
            f"That network would have {count:,} weights, and the limit is {MOST_WEIGHTS:,}. "
            "Use a lower --hidden, or fewer inputs."
        )
    return shapes
