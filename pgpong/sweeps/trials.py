"""One trial of a sweep: train a run, then score it. This is what a worker is sent."""

import json
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.evaluation.scoring import Score
from pgpong.evaluation.variant import Variant
from pgpong.storage.folder import RunFolder
from pgpong.sweeps.plan import Trial
from pgpong.system.files import write
from pgpong.system.threads import one_thread
from pgpong.training.progress import Progress
from pgpong.training.train import train

type Files = dict[str, bytes]  # A folder's contents, by relative path.
SCORE_FILE = "score.json"
ASK_SECONDS = 0.5  # On a cluster, asking whether to stop takes a round trip.


class Event(Protocol):
    def is_set(self) -> bool: ...
    def set(self) -> object: ...


def run_trial(stop: Event, trial: Trial) -> Files:
    """Work in the trial's folder. What is done is not done again, and a stop saves first."""
    next_ask = 0.0

    def on_batch(progress: Progress) -> None:
        nonlocal next_ask
        if time.monotonic() >= next_ask:
            next_ask = time.monotonic() + ASK_SECONDS
            if stop.is_set():
                progress.stop()

    try:
        if not stop.is_set():
            flags: dict[str, Any] = {"out": trial.folder, "steps": trial.steps, **trial.settings}
            train(on_batch=on_batch, workers=0, quiet=True, **flags)
        if not stop.is_set():
            _score(stop, trial)
    except KeyboardInterrupt:  # Ctrl-C reached this worker too: let no other trial begin.
        stop.set()
        raise
    return {}


def _score(stop: Event, trial: Trial) -> None:
    agent = Agent.load(RunFolder(trial.folder).latest)
    asked = {"trained_steps": agent.steps, "games": trial.games}
    if asked.items() <= read_score(trial.folder).items():
        return
    first = agent.settings.seed * trial.games % 10**12  # No two seeds are scored on the same games.
    variant = Variant.of(agent)
    game, score = variant.pong(), Score(agent, variant, first, [])
    with one_thread():
        for seed in range(first, first + trial.games):
            if stop.is_set():
                return
            score.played.append(Match(game, agent, seed).finish())
    write(trial.folder / SCORE_FILE, json.dumps(score.as_dict() | asked).encode())


def run_trial_elsewhere(stop: Event, trial: Trial, files: Files) -> Files:
    """The same on a machine that cannot see our disk: the folder travels there and back."""
    with tempfile.TemporaryDirectory() as name:
        unpack(files, Path(name))
        run_trial(stop, trial._replace(folder=Path(name)))
        return {path: data for path, data in pack(Path(name)).items() if data != files.get(path)}


def read_score(folder: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged, so that the trial is scored again."""
    with suppress(OSError, ValueError, TypeError, LookupError, RecursionError):
        score: dict[str, Any] = json.loads((folder / SCORE_FILE).read_bytes())
        scores = score["scores"]
        if (score["mean"], score["games"]) == (round(statistics.fmean(scores), 3), len(scores)):
            return score
    return {}


def pack(folder: Path) -> Files:
    run = RunFolder(folder)
    paths = [
        *run.snapshot_files(),
        *folder.glob("metrics*.csv"),
        folder / SCORE_FILE,
        run.latest,
        run.best,
    ]
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.exists()}


def unpack(files: Files, folder: Path) -> None:
    for name in sorted(files, key=lambda name: name != "latest.pkl"):  # First: it makes it a run.
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name, files[name])
