"""One stretch of a run: the loop, with a folder, workers and a display around it."""

from collections.abc import Callable
from contextlib import ExitStack, nullcontext

import numpy as np

from pgpong import loop
from pgpong.checkpoint import Checkpoint
from pgpong.learners import LEARNERS
from pgpong.storage.folder import RunFolder
from pgpong.storage.saving import FolderLostError, Saver, claiming
from pgpong.system.files import unused
from pgpong.system.signals import Stop
from pgpong.system.stopwatch import Stopwatch
from pgpong.system.threads import one_thread
from pgpong.system.workers import WorkerDiedError
from pgpong.training.display import Display
from pgpong.training.progress import Progress
from pgpong.training.rollouts import Arcade
from pgpong.training.tensorboard import TensorBoard

SAVE_SECONDS = 40  # With a batch on top, a hard kill still costs under a minute.
FIRST_SAVE_SECONDS = 5  # Sooner at first, so that there is something to watch.

type OnBatch = Callable[[Progress], object]


class Trainer:
    def __init__(
        self,
        saved: Checkpoint,
        saver: Saver,
        display: Display,
        board: TensorBoard | None,
        on_batch: OnBatch | None,
    ) -> None:
        self.saver, self.display, self.board, self.on_batch = saver, display, board, on_batch
        self.run, self.history, self.budget = display.run, display.history, display.budget
        self.started_from = saved.get("started_from")
        self.seconds_before = saved.get("seconds", 0.0)
        self.saved = saved
        self.stop, self.clock = Stop(), Stopwatch()

    def go(self, workers: int) -> None:
        with ExitStack() as stack:
            for context in (self.stop.listening(), self.clock, one_thread()):
                stack.enter_context(context)
            self.arcade = Arcade(self.run, workers, self.stop)
            stack.enter_context(self.arcade.workers)
            self.arcade.open(self.run, self.saved.pop("arcade", None))  # Let go of its weights.
            self._save(self.saver)  # Now, so that a disk that will not take it is found at once.
            if not self.run.steps:
                self.saver.snapshot(self.run, -1)
            self.display.begin(workers, from_scratch=not self.started_from)

            from wakepy import keep  # Slow to import, so not before the workers are busy.

            stack.enter_context(keep.running(on_fail="pass"))
            if self.board:
                stack.enter_context(self.board.open(self.run.steps))
            try:
                with self.display:
                    self._until_stopped()
            except FolderLostError as error:
                raise FolderLostError(f"{error} This run is saved in {self._rescue()}.") from None
        self.display.end(self.stop.asked)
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
            raise WorkerDiedError(
                f"{error} The run is saved, and the same command carries on."
            ) from None
        self._save(self.saver)

    def _learn(self) -> None:
        run, history, arcade = self.run, self.history, self.arcade
        next_save, steps_before = float(FIRST_SAVE_SECONDS), run.steps
        for batch in loop.train(run, LEARNERS[run.settings.recipe], arcade.play_batch):
            seconds, games_before = self.clock.seconds, len(history.games)
            scores, total = [game.score for game in arcade.results], self.seconds_before + seconds
            progress = Progress(run.steps, total, scores, self.display.folder, run, batch, history)
            rewards = np.concatenate([rollout.rewards for rollout in batch])
            history.add(run.steps, total, rewards, arcade.results, progress.health)
            self.saver.guard()
            self.saver.snapshot(run, steps_before)
            steps_before = run.steps
            if self.board:
                self.board.add(history.games, games_before)
            if self.on_batch:
                self._call(self.on_batch, progress)
            if self.stop.asked or progress.stopping or self.budget.spent(run.steps, seconds):
                return
            if self.display.update(seconds) or seconds >= next_save:
                next_save = seconds + min(seconds, SAVE_SECONDS)
                self._save(self.saver)

    def _call(self, on_batch: OnBatch, progress: Progress) -> None:
        """The run is whole here, so whatever the user's code raises, it is saved first."""
        try:
            with self.stop.allowed() if not self.stop.asked else nullcontext():
                on_batch(progress)
        except BaseException:
            self._save(self.saver)
            raise

    def _save(self, saver: Saver) -> None:
        extras = {
            "arcade": self.arcade.state(),
            "seconds": self.seconds_before + self.clock.seconds,
            "started_from": self.started_from,
        }
        saver.save(self.run, self.history, extras)

    def _rescue(self) -> str:
        """Out of the way, where it will not be taken for the latest run."""
        lost = self.saver.folder.path
        folder = RunFolder(unused(lost.parent / "rescued" / lost.name))
        with claiming(folder) as saver:
            self._save(saver)
        return str(folder.path)
