"""What a person sees while a run trains."""

import sys
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from rich import progress
from rich.console import Console
from rich.table import Column

from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.storage.history import History
from pgpong.system import output
from pgpong.system.output import command
from pgpong.training.budget import Budget, duration

LINE_SECONDS = 30  # Between lines when the output is a file.
LOOK_SECONDS = 0.25


class Display:
    """A bar in a terminal, a rewritten line in a notebook, and else a line now and then."""

    def __init__(
        self, folder: Path, run: Run, history: History, budget: Budget, quiet: bool
    ) -> None:
        self.folder, self.run, self.history, self.budget = folder, run, history, budget
        self._quiet, console = quiet, Console()
        self._notebook = console.is_jupyter
        one_line = Column(no_wrap=True)
        self._bar = progress.Progress(
            progress.BarColumn(bar_width=20),
            progress.TextColumn("{task.description}", markup=False, table_column=one_line),
            console=console, transient=True, refresh_per_second=2,
            disable=quiet or self._notebook or not console.is_interactive,
        )  # fmt: skip
        doing = "replaying the games in progress" if run.steps else "starting the emulators"
        self._task = self._bar.add_task(doing, total=1)
        self._pace: deque[tuple[float, int]] = deque(maxlen=20)
        self._next_line, self._unfinished = 2.0, ""
        self._has_won = bool((history.games["score"] > 0).any())
        self._is_ahead = history.beats_computer() is not None

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            with suppress(OSError):  # The terminal may be what has gone.
                self._bar.stop()

    def say(self, line: str) -> None:
        if not self._quiet:
            output.say(f"\r{line:<{len(self._unfinished)}}" if self._unfinished else line)
            self._unfinished = ""

    def begin(self, workers: int, from_scratch: bool = True) -> None:
        settings = self.run.settings
        doing = (
            f"Resuming {settings.recipe} at {self.run.steps:,} steps"
            if self.run.steps
            else f"Training {settings.recipe}"
        )
        self.say(
            f"{doing} in {self.folder} ({settings.env}, seed {settings.seed}, {workers} workers)."
        )
        if not self.run.steps and from_scratch:
            learner = LEARNERS[settings.recipe]
            usual = replace(settings, seed=learner.DEFAULTS.seed) == learner.DEFAULTS
            self.say("Scores start near -21, the worst there is." + f" {learner.EXPECT}" * usual)
        self.say(f"It stops {self.budget}. Ctrl-C saves and stops; the same command carries on.")
        self.say("For a long run, plug in and leave the lid open.")

    def update(self, seconds: float) -> bool:
        """Return True if it has just sent the user to watch, who then needs a fresh save."""
        if self._pace and seconds < self._pace[-1][0] + LOOK_SECONDS:
            return False
        steps, history = self.run.steps, self.history
        self._pace.append((seconds, steps))
        if len(self._pace) > 1:  # The first batch waited for start-up, so it gives no rate.
            self._show_status(steps, seconds)
        if not self._has_won and (history.games["score"] > 0).any():
            self._has_won = True
            self.say(f"First game won, at {steps:,} steps.")
        if self._is_ahead or history.beats_computer() is None:
            return False
        self._is_ahead = True
        self.say(f"Winning most points, at {steps:,} steps. It is worth watching now:")
        self.say(f"  {command('watch', self.folder)}")
        return True

    def _show_status(self, steps: int, seconds: float) -> None:
        rate = (steps - self._pace[0][1]) / (seconds - self._pace[0][0])
        left, score = self.budget.seconds_left(steps, seconds, rate), self.history.recent_score()
        status = f"{steps:,} steps | {rate:,.0f}/s | {duration(left)} left"
        if score is not None:
            status += f" | score {score:+.1f} | {self.history.shares()[0][-1]:.0%} of recent points"
        self._bar.update(
            self._task, description=status, completed=seconds / (seconds + left + 1e-9)
        )
        if self._notebook and not self._quiet:
            sys.stdout.write(f"\r{status:<{len(self._unfinished)}}")
            self._unfinished = status
        elif self._bar.disable and seconds >= self._next_line:
            self._next_line = seconds + min(seconds, LINE_SECONDS)
            self.say(status)

    def end(self, interrupted: bool) -> None:
        saved = f"at {self.run.steps:,} steps, and saved"
        if interrupted:
            return self.say(f"Stopped {saved}. The same command carries on.")
        self.say(f"Finished {saved}.")
        if (score := self.history.recent_score()) is not None:
            self.say(f"Score from recent points, while exploring: {score:+.1f}")
        self.say(f"Score it:  {command('eval', self.folder)}")
        self.say(f"Watch it:  {command('watch', self.folder)}")
