"""How a run stands after a batch: what `on_batch` is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pgpong.evaluation.agent import Agent
from pgpong.system.errors import PgpongError


@dataclass
class Controls:
    """What a callback can ask of its trainer, for as long as the call lasts."""

    copy_agent: Callable[[], Agent] | None
    stopping: bool = False


@dataclass(frozen=True)
class Progress:
    """A record of one moment, which stays true if it is kept."""

    steps: int
    seconds: float
    games: int  # Finished against the computer, so far.
    score: float | None  # What the recent points come to. None until there is one.
    scores: list[int]  # Of the games that ended in this batch.
    rating: float | None  # None until duels begin.
    entropy: float
    value_error: float
    kl: float
    clipped: float
    folder: Path
    _controls: Controls = field(repr=False, compare=False)

    def stop(self) -> None:
        """Save and return from `train`, once this call is over."""
        self._controls.stopping = True

    @cached_property
    def agent(self) -> Agent:
        """A copy of the agent as it is now. It is megabytes, so it is made only if asked for."""
        if self._controls.copy_agent is None:
            raise PgpongError(
                f"The agent has moved on from {self.steps:,} steps. "
                "To keep it, read progress.agent during the call to on_batch."
            )
        return self._controls.copy_agent()
