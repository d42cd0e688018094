"""Writing a run's folder, for as long as it is this trainer's own."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from pgpong import checkpoint
from pgpong.checkpoint import Checkpoint
from pgpong.loop import Run
from pgpong.storage.checksum import with_checksum
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History
from pgpong.storage.loading import load_checkpoint
from pgpong.storage.metrics import update_metrics
from pgpong.system.errors import PgpongError
from pgpong.system.files import PARTIAL, unused, write

SNAPSHOT_STEPS = [0, 30_000, *(lead * 10**power for power in range(5, 12) for lead in (1, 3))]


class FolderLostError(PgpongError):
    pass


@contextmanager
def claiming(folder: RunFolder) -> Iterator[Saver]:
    """Keep other trainers out of the folder."""
    lock = FileLock(folder.path / ".lock", timeout=0)
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise PgpongError(
            f"{folder.path} is already being trained. Stop that run, or use another --out."
        ) from None
    except OSError as error:
        raise PgpongError(
            f"Cannot write to {folder.path}: {error.strerror}. Use another --out."
        ) from None
    try:
        for pattern in (f".*{PARTIAL}", f"snapshots/.*{PARTIAL}"):  # Left by a hard kill.
            for partial in folder.path.glob(pattern):
                if ".pkl" in partial.name or ".csv" in partial.name:
                    partial.unlink()
        yield Saver(folder, Path(lock.lock_file))
    finally:
        lock.release()


class Saver:
    def __init__(self, folder: RunFolder, lock: Path) -> None:
        self.folder = RunFolder(folder.path.absolute())  # A script may change directory.
        self._lock, self._locked = lock.absolute(), lock.stat()
        self._ending = self._ending_of_latest()

    def guard(self) -> None:
        """Raise if the folder has been moved, deleted or given another run."""
        with suppress(OSError):
            ours = self._ending_of_latest() in (self._ending, None)
            if ours and os.path.samestat(self._lock.stat(), self._locked):
                return
        raise FolderLostError(f"{self.folder.path} was moved, deleted or replaced during training.")

    def set_aside(self) -> Path | None:
        """Move any run that is here into a folder of its own, and return that."""
        folder = self.folder
        if not folder.files():
            return None
        old = unused(folder.path / "old")
        old.mkdir()
        extras = (folder.path / name for name in ("report.html", "tensorboard", "score.json"))
        for found in (*filter(Path.exists, extras), *folder.files()):
            found.rename(old / found.name)
        return old

    def check_best(self) -> None:
        if self.folder.best.exists():
            try:
                load_checkpoint(self.folder.best)["score"]
            except PgpongError, KeyError:
                problem = "is damaged, or was not written by this run"
                raise PgpongError(f"{self.folder.best} {problem}. Move it away.") from None

    def save(self, run: Run, history: History, extras: Checkpoint) -> None:
        """Write `latest.pkl`, then `best.pkl` unless the agent has fallen, then `metrics.csv`."""
        folder = self.folder
        stamp = {"saved_at": time.time(), "saved_in": folder.path.resolve().name}
        whole = checkpoint.for_resuming(run) | history.state() | extras | stamp
        self._ending = self._write(folder.latest, whole)
        if not history.has_fallen() or not folder.best.exists():
            standing = {"score": history.recent_score(), "rating": history.rating()}
            self._write(folder.best, checkpoint.for_playing(run) | standing)
        update_metrics(folder.metrics, history.games, self.guard)

    def snapshot(self, run: Run, steps_before: int) -> None:
        """Keep a half-precision copy of the agent, if the run has just passed one of the ages."""
        if any(steps_before < age <= run.steps for age in SNAPSHOT_STEPS):
            agent = checkpoint.for_playing(run)
            weights = {name: w.astype(np.float16) for name, w in agent["weights"].items()}
            self.guard()
            self.folder.snapshots.mkdir(exist_ok=True)
            self._write(
                self.folder.snapshots / f"{run.steps:012}.pkl",
                agent | {"weights": weights},
            )

    def _write(self, path: Path, saved: Checkpoint) -> bytes:
        if not all(np.isfinite(w).all() for w in saved["weights"].values()):
            raise PgpongError(
                f"The weights are no longer finite, so {path} was left as it was. "
                "Start a new run with a lower --learning-rate."
            )
        data = with_checksum(checkpoint.to_bytes(saved))
        self.guard()
        try:
            write(path, data, self.guard)
        except PgpongError:
            self.guard()  # The folder may have gone in mid-write.
            raise
        return data[-16:]

    def _ending_of_latest(self) -> bytes | None:
        """Its checksum, which tells one save from another."""
        with suppress(FileNotFoundError), self.folder.latest.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 16))
            return file.read()
        return None
