"""Checking what users ask for, before any work starts."""

import difflib
from collections.abc import Mapping
from dataclasses import fields, replace
from numbers import Real
from typing import Any

from pgpong.plumbing.errors import PgpongError
from pgpong.settings import GAMES, RECIPES, Settings

FIELDS = {field.name: field for field in fields(Settings)}
CHOICES: dict[str, Mapping[str, Any]] = {"recipe": RECIPES, "env": GAMES}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def spell(name: str, value: Any) -> str:
    """A setting as it is typed on the command line."""
    if isinstance(value, bool):
        return flag(name if value else f"no_{name}")
    return f"{flag(name)} {' '.join(map(str, value)) if isinstance(value, tuple) else value}"


def uses(recipe: str, name: str) -> bool:
    return recipe in (FIELDS[name].metadata["only"] or recipe).split()


def in_use(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the settings of other recipes, which are stored but have no effect."""
    return {name: value for name, value in settings.items() if uses(settings["recipe"], name)}


def whole(text: str) -> int:
    """A whole number, however it is written: 200000, 200_000, 200,000, 2e5, 200k or 0.2M."""
    digits = text.replace(",", "")
    value = float(digits[:-1] + {"k": "e3", "m": "e6"}.get(digits[-1:].lower(), digits[-1:]))
    if not value.is_integer():
        raise ValueError(text)
    return int(value)


whole.__name__ = "whole number"  # As argparse names it in a message.


def number(name: str, value: Any, kind: type, low: float, high: float = 1e12) -> Any:
    """Return `value` as an int or a float, if it is one and is in range."""
    in_range = isinstance(value, Real) and low <= float(value) <= high
    if not in_range or isinstance(value, bool) or (kind is int and value % 1):
        what = "a whole number" if kind is int else "a number"
        limits = (
            f"from {low:g} to {high:g}" if high < 1e12 else f"of at least {low:g} (at most 1e12)"
        )
        raise PgpongError(f"{flag(name)} must be {what} {limits}, not {value!r}.")
    return kind(value)


def known(name: str) -> str:
    if name not in FIELDS:
        close = difflib.get_close_matches(name, FIELDS, 1)
        fix = f"Did you mean {close[0]}?" if close else "`pgpong train --help` lists them."
        raise PgpongError(f"There is no setting called {name!r}. {fix}")
    return name


def checked(name: str, value: Any) -> Any:
    """Return one setting's value in its proper type, or refuse it."""
    field = FIELDS[known(name)]
    if name in CHOICES:
        if not isinstance(value, str) or value not in CHOICES[name]:
            raise PgpongError(
                f"{flag(name)} cannot be {value!r}. Use one of {', '.join(CHOICES[name])}."
            )
        return value
    if isinstance(field.default, bool):
        if not isinstance(value, bool):
            raise PgpongError(f"{name} must be true or false, not {value!r}.")
        return value
    if name == "pools":
        given = value if isinstance(value, list | tuple) else [value]
        sizes = tuple(sorted({number(name, size, int, *field.metadata["range"]) for size in given}))
        if not sizes or any(80 % size for size in sizes):
            raise PgpongError("--pools takes sizes that divide 80, such as 2 4 8 16.")
        return sizes
    return number(name, value, type(field.default), *field.metadata["range"])


def choose_settings(given: Mapping[str, Any], base: Settings | None = None) -> Settings:
    """`base`, or else the recipe's own settings, with the given ones laid on top."""
    given = {name: checked(name, value) for name, value in given.items()}
    base = base or RECIPES[given.get("recipe", "fast")]
    settings = replace(base, **given)
    for name, value in given.items():
        if not uses(settings.recipe, name) and value != getattr(base, name):
            only = FIELDS[name].metadata["only"].replace(" ", " or ")
            raise PgpongError(
                f"{flag(name)} has no effect on {settings.recipe}. Drop it, or use --recipe {only}."
            )
    if settings.recipe == "dqn" and not settings.rollout:
        raise PgpongError("dqn learns during games, so --rollout must be at least 1.")
    if settings.recipe == "dqn" and 0 < settings.replay < settings.games * settings.rollout:
        raise PgpongError("--replay must hold a batch (--games × --rollout steps), or be 0.")
    return settings
