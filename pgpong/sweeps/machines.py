"""Where trials run: in this machine's worker processes, or on a Dask cluster."""

import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, NamedTuple

from pgpong.sweeps import trials
from pgpong.sweeps.plan import Trial
from pgpong.system import patches
from pgpong.system.errors import PgpongError, needing_extra
from pgpong.system.workers import SPAWN, Workers

WAIT_SECONDS = 10


class Machines(NamedTuple):
    submit: Callable[[Trial], Future[trials.Files]]
    stop: trials.Event
    have_workers: Callable[[], bool]


class SharedFlag:
    """An event with no lock, so that a worker that is killed cannot leave it held."""

    def __init__(self) -> None:
        self._value = SPAWN.RawValue("b", 0)

    def is_set(self) -> bool:
        return bool(self._value.value)

    def set(self) -> None:
        self._value.value = 1


@contextmanager
def here(workers: int) -> Iterator[Machines]:
    stop = SharedFlag()
    with Workers(workers, stop) as pool:
        yield Machines(lambda trial: pool.submit(trials.run_trial, trial), stop, lambda: True)


@contextmanager
def cluster(scheduler: str) -> Iterator[Machines]:
    patches.refuse_any()
    with needing_extra("cluster"):
        import distributed
    dask: Any = distributed
    try:
        client = dask.Client(scheduler, timeout=WAIT_SECONDS, set_as_default=False)
    except OSError, ValueError, TypeError:
        raise PgpongError(
            f"No Dask scheduler answers at {scheduler}. Start one, or check the address."
        ) from None
    with client:
        executor, stop = client.get_executor(pure=False), dask.Event(uuid.uuid4().hex, client)

        def submit(trial: Trial) -> Future[trials.Files]:
            files = trials.pack(trial.folder)
            future: Future[trials.Files] = executor.submit(
                trials.run_trial_elsewhere, stop, trial, files
            )
            return future

        try:
            yield Machines(submit, stop, lambda: bool(client.nthreads()))
        finally:
            stop.set()  # Dask cannot cancel a task that has begun.
