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
MILESTONES = {
    "won": "First game won, at {steps:,} steps.",
    "ahead": "Winning most points, at {steps:,} steps. It is worth watching now:\n  {watch}",
    "duels": "Duels with itself have begun, at {steps:,} steps. Its rating starts from 0.",
    "level": "The rating has levelled off, at {steps:,} steps. More training may gain little.",
}


class Display:
    """A bar in a terminal, a rewritten line in a notebook, and else a line now and then."""

    def __init__(self, folder: Path, quiet: bool, carry_on: str) -> None:
        """`carry_on` is a sentence that says how to resume the run."""
        self.folder, self.carry_on = folder, carry_on
        self._quiet, console = quiet, Console()
        self._notebook = console.is_jupyter
        one_line = Column(no_wrap=True)
        self._bar = progress.Progress(
            progress.BarColumn(bar_width=20),
            progress.TextColumn("{task.description}", markup=False, table_column=one_line),
            console=console, transient=True, refresh_per_second=2,
            disable=quiet or self._notebook or not console.is_interactive,
        )  # fmt: skip
        self._task = self._bar.add_task("starting the emulators", total=1)
        self._pace: deque[tuple[float, int]] = deque(maxlen=20)
        self._next_line, self._unfinished = 2.0, ""
        self._told: set[str] = set()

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

    def begin(
        self, run: Run, history: History, budget: Budget, workers: int, from_scratch: bool
    ) -> None:
        settings, learner = run.settings, LEARNERS[run.settings.recipe]
        self._told = milestones(history) - {"level"}  # That one is worth saying again.
        doing = f"Training {settings.recipe}"
        if run.steps:
            doing = f"Resuming {settings.recipe} at {run.steps:,} steps"
            self._bar.update(self._task, description="replaying the games in progress")
        self.say(
            f"{doing} in {self.folder} ({settings.env}, seed {settings.seed}, {workers} workers)."
        )
        if settings.opponent != "computer":
            self.say(f"Every game is against {settings.opponent}, whose rating is 0.")
        elif not run.steps and from_scratch:
            usual = replace(settings, seed=learner.DEFAULTS.seed) == learner.DEFAULTS
            expect = f" {learner.EXPECT}" if usual else ""
            self.say(f"Scores start near -21, the worst there is.{expect}")
        self.say(f"It stops {budget}. Ctrl-C saves and stops. {self.carry_on}")
        self.say("For a long run, plug in and leave the lid open.")
        if settings.opponent != "computer":
            self._told.add("duels")

    def update(self, steps: int, seconds: float, history: History, budget: Budget) -> bool:
        """Return True if it has just sent the user to watch, who then needs a fresh save."""
        if self._pace and seconds < self._pace[-1][0] + LOOK_SECONDS:
            return False
        self._pace.append((seconds, steps))
        if len(self._pace) > 1:  # The first batch waited for start-up, so it gives no rate.
            self._show_status(steps, seconds, history, budget)
        news = milestones(history) - self._told
        self._told |= news
        for name, line in MILESTONES.items():
            if name in news:
                self.say(line.format(steps=steps, watch=command("watch", self.folder)))
        return "ahead" in news

    def _show_status(self, steps: int, seconds: float, history: History, budget: Budget) -> None:
        rate = (steps - self._pace[0][1]) / (seconds - self._pace[0][0])
        left = budget.seconds_left(steps, seconds, rate)
        status = f"{steps:,} steps | {rate:,.0f}/s | {duration(left)} left"
        if (score := history.recent_score()) is not None:
            status += f" | score {score:+.1f}"
        if (rating := history.rating()) is not None:
            status += f" | rating {rating:+.0f}"
        elif score is not None:
            status += f" | {history.shares()[0][-1]:.0%} of recent points"
        self._bar.update(
            self._task, description=status, completed=seconds / (seconds + left + 1e-9)
        )
        if self._notebook and not self._quiet:
            sys.stdout.write(f"\r{status:<{len(self._unfinished)}}")
            self._unfinished = status
        elif self._bar.disable and seconds >= self._next_line:
            self._next_line = seconds + min(seconds, LINE_SECONDS)
            self.say(status)

    def end(self, run: Run, history: History, interrupted: bool) -> None:
        saved = f"at {run.steps:,} steps, and saved"
        if interrupted:
            return self.say(f"Stopped {saved}. {self.carry_on}")
        self.say(f"Finished {saved}.")
        if (score := history.recent_score()) is not None:
            self.say(f"Score from recent points, while exploring: {score:+.1f}")
        if (rating := history.rating()) is not None:
            self.say(f"Rating, from its duels: {rating:+.0f}")
        self.say(f"Score it:  {command('eval', self.folder)}")
        self.say(f"Watch it:  {command('watch', self.folder)}")


def milestones(history: History) -> set[str]:
    """Which of `MILESTONES` the run has reached."""
    reached = {
        "won": (history.games["score"] > 0).any(),
        "ahead": history.beats_computer() is not None,
        "duels": len(history.duels) > 0,
        "level": history.has_levelled_off(),
    }
    return {name for name, is_reached in reached.items() if is_reached}
