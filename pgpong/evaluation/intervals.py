"""How far luck may have moved a mean."""

import math
import statistics
from collections.abc import Hashable, Sequence

Z = 1.96  # 95% of a normal distribution lies within this many standard deviations.
SMALL_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306)  # By degrees of freedom.

type Fingerprints = Sequence[Hashable] | None  # One for each value. Copies have equal ones.


def students_t(df: int) -> float:
    """What takes the place of `Z` when the deviation is itself estimated from few values."""
    if df <= len(SMALL_T):
        return SMALL_T[df - 1]
    return Z + (Z**3 + Z) / (4 * df) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * df**2)  # To 0.2%.


def margin(values: Sequence[float], fingerprints: Fingerprints = None) -> float | None:
    """Half the width of a 95% interval for the mean. Copies count once, and one value has none."""
    if fingerprints is not None:
        values = [*dict(zip(fingerprints, values, strict=True)).values()]
    if len(values) < 2:
        return None
    return students_t(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))


def interval(values: Sequence[float], fingerprints: Fingerprints = None) -> list[float] | None:
    half = margin(values, fingerprints)
    if half is None:
        return None
    mean = statistics.fmean(values)
    return [round(mean - half, 3), round(mean + half, 3)]


def with_margin(values: Sequence[float], fingerprints: Fingerprints = None) -> str:
    half = margin(values, fingerprints)
    return f"{statistics.fmean(values):+.2f}" + ("" if half is None else f" ± {half:.2f}")
