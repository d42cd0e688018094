"""One stretch of a run: the loop, with a folder, workers and a display around it.

The trainer owns the run, its history and the budget. The display and `on_batch` only read them.
"""

import copy
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from functools import cache, partial
from pathlib import Path

from pgpong import checkpoint, loop
from pgpong.checkpoint import Checkpoint
from pgpong.evaluation.agent import Agent
from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.settings import Settings
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History
from pgpong.storage.saving import FolderLostError, Saver, claiming
from pgpong.system.errors import users_code
from pgpong.system.files import unused
from pgpong.system.signals import Stop
from pgpong.system.stopwatch import Stopwatch
from pgpong.system.threads import one_thread
from pgpong.system.workers import WorkerDiedError
from pgpong.training import health
from pgpong.training.budget import Budget
from pgpong.training.display import Display
from pgpong.training.progress import Controls, Progress
from pgpong.training.rollouts import Collector
from pgpong.training.tensorboard import TensorBoard

SAVE_SECONDS = 40  # With a batch on top, a hard kill still costs under a minute.
FIRST_SAVE_SECONDS = 5  # Sooner at first, so that there is something to watch.

type OnBatch = Callable[[Progress], object]


class Trainer:
    def __init__(
        self,
        run: Run,
        saved: Checkpoint,
        budget: Budget,
        folder: Path,
        saver: Saver,
        display: Display,
        board: TensorBoard | None,
        on_batch: OnBatch | None,
    ) -> None:
        """`saved` is the checkpoint that is resumed, or for a new run only where it came from."""
        self.run, self.history, self.budget = run, History(saved), budget
        self.folder, self.saver = folder, saver
        self.display, self.board, self.on_batch = display, board, on_batch
        self.started_from = saved.get("started_from")
        self.opponent = saved.get("opponent_settings")
        self.seconds_before = saved.get("seconds", 0.0)
        self._games = saved.pop("arcade", None)
        self.stop, self.clock = Stop(), Stopwatch()

    def go(self, workers: int) -> None:
        run, opponent = self.run, self.opponent and Settings(**self.opponent)
        with ExitStack() as stack:
            for context in (self.stop.listening(), self.clock, one_thread()):
                stack.enter_context(context)
            self.collector = Collector(run, opponent, workers, self.stop)
            stack.enter_context(self.collector.workers)
            self.collector.open(run, self._games)
            self._games = None  # Let go of its weights.
            self._save(self.saver)  # Now, so that a disk that will not take it is found at once.
            if not run.steps:
                self.saver.snapshot(run, -1)
            self.display.begin(run, self.history, self.budget, workers, not self.started_from)

            from wakepy import keep  # Slow to import, so not before the workers are busy.

            stack.enter_context(keep.running(on_fail="pass"))
            if self.board:
                stack.enter_context(self.board.open(run.steps))
            try:
                with self.display:
                    self._until_stopped()
            except FolderLostError as error:
                raise FolderLostError(f"{error} This run is saved in {self._rescue()}.") from None
        self.display.end(run, self.history, self.stop.asked)
        if self.stop.asked:
            raise KeyboardInterrupt

    def _until_stopped(self) -> None:
        try:
            if not self.budget.spent(self.run.steps, 0):
                self._learn()
        except KeyboardInterrupt:
            self.stop.asked = True
        except WorkerDiedError as error:
            self._save(self.saver)
            raise WorkerDiedError(f"{error} The run is saved. {self.display.carry_on}") from None
        self._save(self.saver)

    def _learn(self) -> None:
        run, history, collector = self.run, self.history, self.collector
        next_save, steps_before = float(FIRST_SAVE_SECONDS), run.steps
        for batch in loop.train(run, LEARNERS[run.settings.recipe], collector.play_batch):
            seconds, games_before = self.clock.seconds, len(history.games)
            total_seconds = self.seconds_before + seconds
            measure = cache(partial(health.measure, run, batch))  # It takes time, so on demand.
            history.add(run.steps, total_seconds, batch, collector.results, measure)
            history.add_duels(run.steps, total_seconds, batch, run.league.rating)
            self.saver.guard()
            self.saver.snapshot(run, steps_before)
            steps_before = run.steps
            if self.board:
                self.board.add(history.games, games_before)
            if self.on_batch and self._call(self.on_batch, total_seconds, measure()):
                return
            if self.stop.asked or self.budget.spent(run.steps, seconds):
                return
            sent_to_watch = self.display.update(run.steps, seconds, history, self.budget)
            if sent_to_watch or seconds >= next_save:
                next_save = seconds + min(seconds, SAVE_SECONDS)
                self._save(self.saver)

    def _call(self, on_batch: OnBatch, seconds: float, measures: health.Health) -> bool:
        """Return whether it asked to stop. Whatever it raises, the run is saved first."""
        controls = Controls(self._copy_agent)
        progress = Progress(
            steps=self.run.steps,
            seconds=seconds,
            games=len(self.history.games),
            score=self.history.recent_score(),
            scores=[game.score for game in self.collector.results],
            rating=self.history.rating(),
            **measures._asdict(),
            folder=self.folder,
            _controls=controls,
        )
        try:
            with self.stop.allowed() if not self.stop.asked else nullcontext(), users_code():
                on_batch(progress)
        except BaseException:
            self._save(self.saver)
            raise
        finally:
            controls.copy_agent = None
        return controls.stopping

    def _copy_agent(self) -> Agent:
        return Agent(copy.deepcopy(checkpoint.for_playing(self.run)), str(self.folder))

    def _save(self, saver: Saver) -> None:
        extras = {
            "arcade": self.collector.state(),
            "seconds": self.seconds_before + self.clock.seconds,
            "started_from": self.started_from,
            "opponent_settings": self.opponent,
        }
        saver.save(self.run, self.history, extras)

    def _rescue(self) -> str:
        """Out of the way, where it will not be taken for the latest run."""
        lost = self.saver.folder.path
        folder = RunFolder(unused(lost.parent / "rescued" / lost.name))
        with claiming(folder) as saver:
            self._save(saver)
        return str(folder.path)
