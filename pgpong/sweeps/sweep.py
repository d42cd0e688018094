"""`sweep`: every variant of the settings with every seed, on this machine or a cluster."""

import math
import time
import traceback
from concurrent import futures
from pathlib import Path

from pgpong.evaluation.scoring import GAMES
from pgpong.options.checks import checked
from pgpong.options.numbers import Where, Whole, number, path, worker_count
from pgpong.storage.folder import RUNS
from pgpong.sweeps import machines, trials
from pgpong.sweeps.machines import Machines
from pgpong.sweeps.plan import Trial, Variants, plan
from pgpong.sweeps.summary import summarise
from pgpong.system.errors import PgpongError
from pgpong.system.output import say
from pgpong.system.signals import Stop

SEEDS, STEPS, OUT = 3, 300_000, RUNS / "sweep"
SAVING_SECONDS = 60  # How long a stopped trial is given to finish its batch and save.


def sweep(
    variants: Variants,
    *,
    seeds: Whole = SEEDS,
    seed: Whole = 0,
    steps: Whole = STEPS,
    games: Whole = GAMES,
    out: Where = OUT,
    workers: Whole | None = None,
    scheduler: str | None = None,
) -> Path:
    """Train and score each variant with each seed, then write and print a comparison."""
    first, out = checked("seed", seed), path("out", out)
    seed_range = range(first, first + number("seeds", seeds, int, 1, 1000))
    budget = number("steps", steps, int, 1), number("games", games, int, 1, 100_000)
    planned = plan(variants, seed_range, *budget, out)
    count = worker_count(workers, len(planned))

    with machines.here(count) if scheduler is None else machines.cluster(str(scheduler)) as where:
        say(f"{len(planned)} trials of {budget[0]:,} steps, in {out}. After Ctrl-C, run it again.")
        done = _run(planned, where) if count or scheduler else _run_in_turn(planned, where)
    if done:
        summarise([trial for trial in planned if trial in done], out)
    if failures := len(planned) - len(done):
        raise PgpongError(
            f"{failures} of {len(planned)} trials failed. The same command tries them again."
        )
    return out


def _run(planned: list[Trial], where: Machines) -> list[Trial]:
    stop, done, deadline, had_workers = Stop(), [], math.inf, True
    with stop.listening():
        waiting = {where.submit(trial): trial for trial in planned}
        while waiting and time.monotonic() < deadline:
            # Windows cannot interrupt a wait with no timeout.
            for future in futures.wait(waiting, 0.2, futures.FIRST_COMPLETED).done:
                done += _collect(waiting.pop(future), future, quiet=where.stop.is_set())
            has_workers = where.have_workers()
            if had_workers and not has_workers:
                say(
                    "The cluster has no workers. Waiting: start some with `dask worker`, or Ctrl-C."
                )
            had_workers = has_workers
            if stop.asked and deadline == math.inf:
                say("Stopping: each trial is saving what it has learned.")
                where.stop.set()
                deadline = time.monotonic() + SAVING_SECONDS * has_workers
    if stop.asked or where.stop.is_set():
        raise KeyboardInterrupt
    return done


def _run_in_turn(planned: list[Trial], where: Machines) -> list[Trial]:
    """With no workers a trial runs as it is submitted, and hears Ctrl-C for itself."""
    return [done for trial in planned for done in _collect(trial, where.submit(trial))]


def _collect(
    trial: Trial, future: futures.Future[trials.Files], quiet: bool = False
) -> list[Trial]:
    try:
        trials.unpack(future.result(), trial.folder)
        if not quiet:
            say(f"{trial.folder}: {trials.read_score(trial.folder)['mean']:+.1f}")
    except KeyboardInterrupt:  # A worker that heard Ctrl-C for itself has saved.
        return []
    except PgpongError as error:
        say(f"{trial.folder} failed: {error}")
        return []
    except Exception as error:  # A bug, perhaps in the user's own edit: show where.
        say(f"{trial.folder} failed:\n{''.join(traceback.format_exception(error))}")
        return []
    return [trial]
