"""`check`: try each of a student's functions, and say what is wrong without giving its code."""

import copy
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pgpong.homework import running
from pgpong.homework.comparing import example, outline, same
from pgpong.homework.exercises import EXERCISES, Case, Exercise
from pgpong.homework.running import Answers, EndlessLoop
from pgpong.system.errors import PgpongError
from pgpong.system.output import say


class Fault(NamedTuple):
    hint: str
    example: str | None = None


class ChangedInputError(Exception):
    pass


def mark(answers: Answers, file: Path) -> None:
    """Print a line for each exercise, then examples of what went wrong. Raise unless all pass."""
    faults = {}
    for exercise in EXERCISES:
        name = exercise.__name__
        with np.errstate(all="ignore"):
            fault = _fault(answers.get(name), exercise(), file)
        say(f"{name:<16} {fault.hint if fault else 'passed'}")
        if fault:
            faults[name] = fault
    for name, fault in faults.items():
        if fault.example:
            say(f"\nAn example for {name}:\n{fault.example}")
    if faults:
        raise PgpongError(f"{len(EXERCISES) - len(faults)} of {len(EXERCISES)} passed.")
    say(f"All {len(EXERCISES)} passed.")


def _fault(function: Any, exercise: Exercise, file: Path) -> Fault | None:
    if not callable(function):
        return Fault("There is no function of this name.")
    try:
        results = [_try(function, case, exercise) for case in exercise.cases]
        return _wrong_result(results, exercise) or _rounding(function, exercise)
    except NotImplementedError:
        return Fault("Not written yet.")
    except ChangedInputError:
        return Fault("It changed its input in place. The caller still needs that: work on a copy.")
    except (Exception, SystemExit, EndlessLoop) as error:
        return Fault(running.describe(error, file))


def _try(function: Any, case: Case, exercise: Exercise) -> Any:
    arguments = copy.deepcopy(case)
    result = running.within(running.CALL_SECONDS, function, *arguments.values())
    if not same(arguments, case):
        raise ChangedInputError
    # Two results may come as a list, and one row of numbers as a tuple.
    if isinstance(result, list | tuple):
        several = isinstance(exercise.right(*case.values()), tuple)
        return tuple(result) if several else list(result)
    return copy.copy(result) if isinstance(result, np.ndarray) else result  # It may be used again.


def _wrong_result(results: list[Any], exercise: Exercise) -> Fault | None:
    for case, result in zip(exercise.cases, results, strict=True):
        right = exercise.right(*case.values())
        if same(result, right):
            continue
        if result is None:
            return Fault("It returns nothing: it is blank, or lacks a return.")
        hint = _known_mistake(results, exercise)
        if outline(result) != outline(right):
            shapes = f"It returns {outline(result)}, and should return {outline(right)}."
            return Fault(hint or shapes)
        return Fault(hint or "The numbers are wrong: see below.", example(case, right, result))
    return None


def _known_mistake(results: list[Any], exercise: Exercise) -> str | None:
    """The one that explains every result. On a single small case, two may look alike."""
    for hint, mistaken in exercise.mistakes.items():
        theirs = (mistaken(*case.values()) for case in exercise.cases)
        if all(map(same, results, theirs, strict=True)):
            return hint
    return None


def _rounding(function: Any, exercise: Exercise) -> Fault | None:
    """Try the first case again, as whole numbers. To refuse them is no fault: nobody is misled."""
    name, case = exercise.whole, exercise.cases[0]
    if name is None:
        return None
    right, case = exercise.right(*case.values()), case | {name: case[name].astype(int)}
    with suppress(TypeError):
        result = _try(function, case, exercise)
        if not same(result, right):
            return Fault(
                f"It rounds when `{name}` holds whole numbers. An array copied from that, or made "
                "by zeros_like, holds only whole numbers too.",
                example(case, right, result),
            )
    return None
