"""How far luck may have moved a mean."""

import math
import statistics
from collections.abc import Sequence

SMALL_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306)  # By degrees of freedom.


def margin(values: Sequence[float]) -> float | None:
    """Half the width of a 95% interval for the mean, by Student's t. One value gives none."""
    df, z = len(values) - 1, 1.96
    if df < 1:
        return None
    series = z + (z**3 + z) / (4 * df) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * df**2)
    t = SMALL_T[df - 1] if df <= len(SMALL_T) else series  # The series is within 0.2% from there.
    return t * statistics.stdev(values) / math.sqrt(len(values))


def interval(values: Sequence[float]) -> list[float] | None:
    mean, half = statistics.fmean(values), margin(values)
    return None if half is None else [round(mean - half, 3), round(mean + half, 3)]


def with_margin(values: Sequence[float]) -> str:
    half = margin(values)
    return f"{statistics.fmean(values):+.2f}" + ("" if half is None else f" ± {half:.2f}")
