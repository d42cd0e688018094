"""`train`: check what was asked, claim the folder, and start or resume its run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pgpong.checkpoint import Checkpoint
from pgpong.evaluation.agent import Agent
from pgpong.options.checks import checked
from pgpong.options.numbers import Where, Whole, shown, switch, worker_count
from pgpong.settings import Settings
from pgpong.storage.folder import RUNS, RunFolder
from pgpong.storage.history import History
from pgpong.storage.metrics import update_metrics
from pgpong.storage.saving import claiming
from pgpong.system import patches
from pgpong.system.errors import PgpongError
from pgpong.system.output import command
from pgpong.training import start
from pgpong.training.budget import Budget
from pgpong.training.display import Display
from pgpong.training.teaching import Teacher
from pgpong.training.tensorboard import TensorBoard
from pgpong.training.trainer import OnBatch, Trainer


def train(
    *,
    out: Where | None = None,
    steps: Whole | None = None,
    minutes: float | None = None,
    hours: float | None = None,
    workers: Whole | None = None,
    fresh: bool = False,
    start_from: Where | None = None,
    imitate: Where | Sequence[Where] | None = None,
    tensorboard: bool = False,
    quiet: bool = False,
    on_batch: OnBatch | None = None,
    **settings: Any,
) -> Path:
    """Train an agent, or resume the run in `out`, and return the run's folder.

    The keywords are the flags of the `train` command, such as `recipe="classic"` or `seed=1`.
    `on_batch` is called with the run's `Progress` after each batch.
    Ctrl-C saves, and then raises `KeyboardInterrupt`.
    """
    budget = Budget.of(steps, minutes, hours)
    fresh, quiet = switch("fresh", fresh), switch("quiet", quiet)
    if not (on_batch is None or callable(on_batch)):
        raise PgpongError(f"on_batch must be a function, not {shown(on_batch)}.")
    if worker_count(workers, 1):
        patches.refuse_any()
    parent = None if start_from is None else Agent.load(start_from)
    teacher = None if imitate is None else Teacher(imitate)
    origin = " and ".join(source.name for source in (parent, teacher) if source) or None
    recipe = settings.get("recipe", parent.settings.recipe if parent else Settings.recipe)
    folder = RunFolder(RUNS / checked("recipe", recipe) if out is None else out)
    board = TensorBoard(folder.path) if switch("tensorboard", tensorboard) else None

    run, notes = None, []
    sources: Checkpoint = {"started_from": origin}
    # Refuse a mistake before the lock makes the folder.
    if fresh or not (folder.latest.exists() or folder.read_if_started()):
        run = start.new_run(start.new_settings(settings, parent), parent)
        sources["opponent_settings"] = start.seat_opponent(run)
        notes += [teacher.teach(run)] if teacher else []

    with claiming(folder) as saver:
        if fresh and (old := saver.set_aside()):
            notes.append(f"The old run is now in {folder.path / old.name}.")
        if saved := folder.read_if_started():
            saver.check_best()
            run = start.resumed_run(settings, origin, saved, folder.path)
            notes = list(filter(None, [start.kept_settings(run.settings, settings)]))
        if run is None:
            raise PgpongError(f"{folder.path} changed while it was being opened. Try again.")
        carry_on = "The same command carries on."
        if fresh:  # The same command would start again.
            limits = {"--steps": steps, "--minutes": minutes, "--hours": hours}
            words = [f"{name}={value}" for name, value in limits.items() if value is not None]
            carry_on = f"To carry on:  {command('train', f'--out={folder.path}', *words)}"
        display = Display(folder.path, quiet, carry_on)
        for note in notes:
            display.say(note)
        if saved and run.steps >= budget.steps:
            update_metrics(folder.metrics, History(saved).games, saver.guard)
            display.say(
                f"The run in {folder.path} is already at {run.steps:,} steps. "
                "Raise --steps to go on, or start a new run with --fresh or another --out."
            )
        else:
            trainer = Trainer(
                run, saved or sources, budget, folder.path, saver, display, board, on_batch
            )
            trainer.go(worker_count(workers, run.settings.games))
    return folder.path
