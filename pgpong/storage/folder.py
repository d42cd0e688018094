"""A run's folder: which files it holds, and reading them."""

from pathlib import Path

import numpy as np

from pgpong.checkpoint import Checkpoint
from pgpong.options.numbers import Where, path
from pgpong.storage.history import DUEL_COLUMNS, GAME_COLUMNS, POINT_COLUMNS
from pgpong.storage.loading import load_checkpoint
from pgpong.system.errors import PgpongError

RUNS = Path("checkpoints")
KINDS = {"optimiser": dict, "memory": dict, "league": dict, "arcade": dict, "seconds": float}
TABLES = {"history": GAME_COLUMNS, "points": POINT_COLUMNS, "duels": DUEL_COLUMNS}


class RunFolder:
    def __init__(self, where: Where) -> None:
        self.path = path("A run's folder", where)
        self.latest = self.path / "latest.pkl"
        self.best = self.path / "best.pkl"
        self.metrics = self.path / "metrics.csv"
        self.snapshots = self.path / "snapshots"

    @classmethod
    def find(cls, where: Where | None) -> RunFolder:
        """The run that a user means: its folder, a file in it, or by default the latest."""
        folder = latest_run() if where is None else cls(where)
        if folder.path.name in ("latest.pkl", "best.pkl", "metrics.csv"):
            folder = cls(folder.path.parent)
        if not folder.latest.is_file():
            raise PgpongError(
                f"{where} is not a run. Give a folder that `train` wrote, with latest.pkl in it."
            )
        return folder

    def files(self) -> list[Path]:
        """Those of a run's files that are there, with `latest.pkl` last."""
        return [p for p in (self.best, self.metrics, self.snapshots, self.latest) if p.exists()]

    def snapshot_files(self) -> list[Path]:
        """Youngest first. macOS leaves a `._` file beside each on some disks."""
        return sorted(self.snapshots.glob("[0-9]" * 12 + ".pkl"))

    def read(self) -> Checkpoint:
        saved = load_checkpoint(self.latest)
        whole = all(isinstance(saved.get(key), kind) for key, kind in KINDS.items()) and all(
            isinstance(saved.get(key), np.ndarray) and saved[key].shape[1:] == (len(columns),)
            for key, columns in TABLES.items()
        )
        if not whole:
            fix = "Use another --out, and --start-from this file."
            raise PgpongError(f"{self.latest} holds an agent but not a run. {fix}")
        return saved

    def read_if_started(self) -> Checkpoint | None:
        if self.latest.exists():
            return self.read()
        for found in self.files():
            raise PgpongError(
                f"{found} has no latest.pkl to resume from. Use --fresh, or another --out."
            )
        return None


def runs_here() -> list[RunFolder]:
    return [run for run in map(RunFolder, sorted(RUNS.glob("*/"))) if run.files()]


def latest_run() -> RunFolder:
    """The run last saved under `checkpoints/`. A copy has a new date, so the files are asked."""
    runs = runs_here()
    if not runs:
        raise PgpongError(
            f"There is no run under {RUNS}/. Train one, name your run's folder, "
            "or say pretrained for the agent that comes with pgpong."
        )
    if len(runs) > 1:
        stamps = {run: _stamp(run) for run in runs}
        _, work, _ = max(stamps.values())
        twins = [run for run, stamp in stamps.items() if stamp[1] == work]
        runs = [run for run in twins if stamps[run][2]] or twins
    if len(runs) > 1:
        names = " and ".join(str(run.path) for run in runs)
        raise PgpongError(f"{names} hold the same run. Name the one that you mean.")
    if not runs[0].latest.exists():
        raise PgpongError(
            f"Your latest run, {runs[0].path}, has lost its latest.pkl. Name an agent."
        )
    return runs[0]


def _stamp(run: RunFolder) -> tuple[float, str, bool]:
    """When it was saved, something that only its copies share, and whether it was saved here."""
    changed = max(file.stat().st_mtime for file in run.files())
    try:
        saved = run.read()
    except PgpongError:  # If it is the latest, whoever opens it will say what is wrong.
        return changed, str(run.path), False
    when = saved.get("saved_at")  # Format 1 has none.
    work = f"{saved['steps']} {saved['seconds']}"
    return (
        when if isinstance(when, float) else changed,
        work,
        saved.get("saved_in") == run.path.name,
    )
