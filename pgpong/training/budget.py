"""When a run stops."""

import math
from dataclasses import dataclass
from typing import Self

from pgpong.options.numbers import Whole, number

NIGHT_SECONDS = 8 * 3600


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join(f"{n} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n)


@dataclass(frozen=True)
class Budget:
    steps: float  # The run's total.
    seconds: float  # From this start.

    @classmethod
    def of(cls, steps: Whole | None, minutes: float | None, hours: float | None) -> Self:
        if steps is None and minutes is None and hours is None:
            return cls(math.inf, NIGHT_SECONDS)
        times = [("minutes", minutes, 60), ("hours", hours, 3600)]
        limits = [unit * number(name, n, float, 0) for name, n, unit in times if n is not None]
        return cls(
            math.inf if steps is None else number("steps", steps, int, 0),
            sum(limits) if limits else math.inf,
        )

    def spent(self, steps: int, seconds: float) -> bool:
        return steps >= self.steps or seconds >= self.seconds

    def seconds_left(self, steps: int, seconds: float, rate: float) -> float:
        return max(0, min(self.seconds - seconds, (self.steps - steps) / rate))

    def __str__(self) -> str:
        limits = [f"at {self.steps:,} steps"] if self.steps < math.inf else []
        limits += [f"after {duration(self.seconds)}"] if self.seconds < math.inf else []
        return " or ".join(limits)
