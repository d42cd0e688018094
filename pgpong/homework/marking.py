"""`check`: try each of a student's functions, and say what is wrong without giving the answer."""

import copy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pgpong.homework.exercises import EXERCISES, Case
from pgpong.system.errors import PgpongError
from pgpong.system.output import say

MOST_LINES = 300_000  # Of the student's own, for one call. More is a loop that does not end.

type Answers = dict[str, Any]


def mark(file: Path) -> Answers:
    """Print a line for each exercise. Return the functions, if all of them are right."""
    answers, passed = _run(file), 0
    for exercise in EXERCISES:
        name = exercise.__name__
        cases = exercise(np.random.default_rng(0))
        fault = next(filter(None, (_fault(answers.get(name), case, file) for case in cases)), None)
        say(f"{name:<16} {fault or 'passed'}")
        passed += fault is None
    if passed < len(EXERCISES):
        raise PgpongError(f"{passed} of {len(EXERCISES)} passed.")
    say(f"All {passed} passed.")
    return answers


def _run(file: Path) -> Answers:
    answers: Answers = {"__name__": "homework", "__file__": str(file)}
    source = file.read_bytes()
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise PgpongError(f"{file} is saved as UTF-16, which Python cannot run. Save it as UTF-8.")
    try:
        with _limited(file):
            exec(compile(source, str(file), "exec"), answers)
    except SyntaxError as error:
        raise PgpongError(
            f"{file} has a syntax error on line {error.lineno}: {error.msg}."
        ) from None
    except (Exception, SystemExit) as error:
        raise PgpongError(f"{file} cannot be run. {_describe(error, file)}") from None
    return answers


@contextmanager
def _limited(file: Path) -> Iterator[None]:
    lines = 0

    def count(frame: Any, *_: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise TimeoutError("a loop does not seem to end")
        return count

    before = sys.gettrace()
    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == str(file) else None)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        sys.settrace(before)


def _describe(error: BaseException, file: Path) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
    where = f" on line {lines[-1]}" if lines else ""
    return f"It raised {type(error).__name__}{where}: {' '.join(str(error).split())[:200]}"


def _fault(function: Any, case: Case, file: Path) -> str | None:
    if not callable(function):
        return "There is no function of this name."
    arguments = copy.deepcopy(case.arguments)
    try:
        with _limited(file):
            answer = function(*arguments)
    except NotImplementedError:
        return "Not written yet."
    except (Exception, SystemExit) as error:
        return _describe(error, file)
    if not _same(arguments, case.arguments):
        return "It changed its input in place. The caller still needs that: work on a copy."
    if answer is None:
        return "It returns nothing: it is blank, or lacks a return."
    if _same(answer, case.right):
        return None
    for mistake, result in case.mistakes.items():
        if _same(answer, result):
            return mistake
    if _outline(answer) != _outline(case.right):
        return f"It returns {_outline(answer)}, and should return {_outline(case.right)}."
    return "The shape is right, but not the numbers. Work a small case by hand, and compare."


def _outline(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{key!r}: {_outline(value[key])}" for key in sorted(value, key=str))
            + "}"
        )
    if isinstance(value, tuple):
        return " and ".join(map(_outline, value))
    try:
        return f"an array of shape {np.asarray(value, float).shape}"
    except TypeError, ValueError:
        return f"a {type(value).__name__}"


def _same(answer: Any, right: Any) -> bool:
    if _outline(answer) != _outline(right):
        return False
    if isinstance(right, dict):
        return all(_same(answer[key], part) for key, part in right.items())
    if isinstance(right, tuple):
        return all(map(_same, answer, right, strict=False))
    return np.allclose(np.asarray(answer, float), right, rtol=1e-4, atol=1e-6, equal_nan=True)
