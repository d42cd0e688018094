"""Comparing a student's answer with the right one, and showing the two side by side."""

import textwrap
from typing import Any

import numpy as np

from pgpong.frames import SIDE
from pgpong.homework.colours import Picture
from pgpong.homework.exercises import FIRST_ROW, Case


def outline(value: Any) -> str:
    """Its type and shape, without its numbers."""
    if isinstance(value, dict):
        parts = [f"{key!r}: {outline(value[key])}" for key in sorted(value, key=str)]
        return "{" + ", ".join(parts) + "}"
    if isinstance(value, tuple):
        return " and ".join(map(outline, value))
    try:
        return f"an array of shape {np.asarray(value, float).shape}"
    except TypeError, ValueError, OverflowError:
        return f"a {type(value).__name__}"


def same(answer: Any, right: Any) -> bool:
    if outline(answer) != outline(right):
        return False
    if isinstance(right, dict):
        return all(same(answer[key], part) for key, part in right.items())
    if isinstance(right, tuple):
        return all(map(same, answer, right, strict=True))
    return bool(_close(answer, right).all())


def _close(answer: Any, right: Any) -> Any:
    answer, right = np.asarray(answer, float), np.asarray(right, float)
    return np.isclose(answer, right, rtol=1e-4, atol=1e-6, equal_nan=True)


def example(case: Case, right: Any, answer: Any) -> str:
    """One input, the right output and the student's, which has the same outline."""
    if "frame" in case:
        rows = _wrong_pixel(case["frame"], right, np.asarray(answer, float))
    else:
        rows = {name: _written(value) for name, value in case.items()}
        rows |= {"should give": _written(right), "yours gives": _written(answer)}
    lines = [
        textwrap.fill(text, 100, initial_indent=f"  {label:<15}", subsequent_indent=" " * 17)
        for label, text in rows.items()
    ]
    return "\n".join(lines)


def _wrong_pixel(frame: Picture, right: Any, answer: Any) -> dict[str, str]:
    """A frame is too large to show."""
    wrong = np.flatnonzero(~_close(answer, right))
    index = int(wrong[0])
    y, x = divmod(index, SIDE)
    row, column = FIRST_ROW + 2 * y, 2 * x
    pixel, background = frame[row, column].tolist(), frame[12, 80].tolist()
    return {
        "frame": f"frame[{row}, {column}] is {pixel}, and the background is {background}",
        "should give": f"{_written(right[index])} at index {index}",
        "yours gives": f"{_written(answer[index])} there; {len(wrong):,} of the 6,400 differ",
    }


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_written(value[key])}" for key in sorted(value))
    if isinstance(value, tuple):
        return " and ".join(map(_written, value))
    array = np.asarray(value, float)
    if array.ndim:
        return "[" + ", ".join(map(_written, array)) + "]"
    return f"{array + 0:.5g}"  # Adding 0 turns -0 into 0.
