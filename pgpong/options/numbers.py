"""Numbers, flags and paths as people type them. What could be read two ways is refused."""

import os
import re
import reprlib
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

from pgpong.system.errors import PgpongError
from pgpong.system.workers import core_count

type Where = str | os.PathLike[str]
type Whole = int | str  # 200_000, or as it is typed: "200k"

PLAIN = r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)(e[-+]?\d{1,3})?"
THOUSANDS = r"[1-9]\d{0,2}(SEPARATOR\d{3})+"
SUFFIXES = {"k": 10**3, "m": 10**6}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def shown(value: Any) -> str:
    """A value, cut short for a message."""
    return reprlib.repr(value)


def has_thousands(text: str, separator: str) -> bool:
    return bool(re.fullmatch(THOUSANDS.replace("SEPARATOR", re.escape(separator)), text))


def _read(name: str, typed: str, kind: type) -> Decimal | None:
    text, scale = typed.strip().lower(), 1
    if kind is int and has_thousands(text, ","):
        text = text.replace(",", "")
    if "," in text or (kind is int and has_thousands(text, ".")):
        forms = "200000, 200k or 1.5M" if kind is int else "0.5 or 1500"
        raise PgpongError(
            f"{flag(name)} {typed} could mean more than one thing. Write it like {forms}."
        )
    if kind is int and text[-1:] in SUFFIXES:
        text, scale = text[:-1], SUFFIXES[text[-1]]
    return Decimal(text) * scale if re.fullmatch(PLAIN, text, re.ASCII) else None


def number(name: str, value: Any, kind: type, low: float, high: float = 1e12) -> Any:
    """Return `value` as an int or a float, if it is one, or spells one, and is in range."""
    found: Any = _read(name, value, kind) if isinstance(value, str) else value
    is_number = isinstance(found, Real | Decimal) and not isinstance(found, bool) and found == found
    if not (is_number and found <= high and low <= float(max(found, -1e13))) or (
        kind is int and found % 1
    ):
        what = "a whole number" if kind is int else "a number"
        limits = (
            f"from {low:g} to {high:g}" if high < 1e12 else f"of at least {low:g} (at most 1e12)"
        )
        raise PgpongError(f"{flag(name)} must be {what} {limits}, not {shown(value)}.")
    return kind(found)


def switch(name: str, value: Any) -> bool:
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if type(value).__name__ != "bool":  # NumPy's has the same name.
        raise PgpongError(f"{name} must be true or false, not {shown(value)}.")
    return bool(value)


def path(name: str, value: Any) -> Path:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text or "\0" in text:
        raise PgpongError(f"{name} must be a path, not {shown(value)}.")
    return Path(os.path.expanduser(text))


def worker_count(asked: Any, jobs: int) -> int:
    """A worker for each core, unless a number was asked for, and no more than there are jobs."""
    return min(core_count() if asked is None else int(number("workers", asked, int, 0)), jobs)
