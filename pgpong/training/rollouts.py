"""A run's batches: each game is a job for whichever worker is free."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pgpong.atari.emulator import Paused, Result
from pgpong.loop import Run
from pgpong.network import Weights
from pgpong.play import Batch
from pgpong.settings import Settings
from pgpong.system.signals import Stop
from pgpong.system.workers import SPAWN, Workers
from pgpong.training.games import Games, Job, Played


class SharedWeights:
    """Arrays in memory that every worker can see, so that a job need not carry them."""

    def __init__(self, like: Weights) -> None:
        self._raw = {name: (SPAWN.RawArray("f", w.size), w.shape) for name, w in like.items()}

    def read(self) -> Weights:
        raws = self._raw.items()
        return {name: np.ndarray(shape, np.float32, raw) for name, (raw, shape) in raws}

    def write(self, weights: Weights) -> None:
        for name, shared in self.read().items():
            shared[:] = weights[name]


class Worker:
    """What every worker keeps: emulators, and the weights for each batch that is being played."""

    def __init__(self, run: Run, opponent: Settings | None) -> None:
        self.games = Games(run.settings, opponent)
        self.depth = 2 if run.settings.overlap else 1  # Batches in play at once.
        rival: Weights = {}
        if opponent:
            rival = run.league.pool[0]["weights"]
        elif run.settings.self_play:
            rival = run.network.weights
        self._shared = [
            (SharedWeights(run.network.weights), SharedWeights(rival)) for _ in range(self.depth)
        ]

    def shared(self, job: Job) -> tuple[SharedWeights, SharedWeights]:
        """The agent's weights, and its rival's."""
        return self._shared[job.batch % self.depth]

    def play(self, job: Job, slot: int, paused: Paused) -> Played:
        weights, rival = self.shared(job)
        return self.games.play(job, slot, paused, weights.read(), rival.read())


class Collector:
    """With `overlap` it has two batches in play, not one.

    Then no core waits while the loop learns, at a price: each batch is played by a network that
    is one batch out of date.
    """

    def __init__(self, run: Run, opponent: Settings | None, workers: int, stop: Stop) -> None:
        self._worker, self._stop = Worker(run, opponent), stop
        self._games = [Paused() for _ in range(run.settings.games)]  # As last collected.
        self._in_play: deque[tuple[Job, list[Callable[[], Played]]]] = deque()
        self._submitted = 0
        self.results: list[Result] = []  # Of the games that finished in the last batch.
        self.workers = Workers(workers, self._worker)

    def open(self, run: Run, state: dict[str, Any] | None) -> None:
        """Start playing, first with any batches that a saved run was waiting for."""
        if state is not None:
            self._games, self._submitted = state["games"], state["collected"]
            for saved in state["orders"]:
                self._submit(saved["steps"], saved["weights"], saved.get("rival"))
        self._top_up(run)

    def play_batch(self, run: Run) -> Batch:
        """Ask for a batch from the network as it is now, and wait for the oldest in play."""
        self._top_up(run)
        with self._stop.allowed():  # Nothing has changed yet, so the batch can be played again.
            played = [result() for result in self._in_play[0][1]]
        self._in_play.popleft()
        self._games = [game.paused for game in played]
        self.results = [game.result for game in played if game.result]
        return [rollout for game in played for rollout in game.rollouts]

    def state(self) -> dict[str, Any]:
        return {
            "collected": self._submitted - len(self._in_play),
            "games": [{k: v for k, v in game.items() if k != "state"} for game in self._games],
            "orders": [self._saved(job) for job, _ in self._in_play],
        }

    def _saved(self, job: Job) -> dict[str, Any]:
        weights, rival = self._worker.shared(job)
        saved: dict[str, Any] = {"steps": job.steps, "weights": weights.read()}
        if job.rival_rating is not None:
            saved["rival"] = {"rating": job.rival_rating, "weights": rival.read()}
        return saved

    def _top_up(self, run: Run) -> None:
        while len(self._in_play) < self._worker.depth:
            rival = run.league.rival(run.settings.seed, run.steps) if run.league.pool else None
            self._submit(run.steps, run.network.weights, rival)

    def _submit(self, steps: int, weights: Weights, rival: Any) -> None:
        job, games = Job(self._submitted, steps, rival and rival["rating"]), self._games
        self._submitted += 1
        shared_weights, shared_rival = self._worker.shared(job)
        shared_weights.write(weights)
        if rival:
            shared_rival.write(rival["weights"])
        ahead = self._in_play[-1][1] if self._in_play else None

        def arguments(slot: int) -> tuple[Job, int, Paused]:
            """A game waits for its own last rollout, not for the whole batch."""
            return job, slot, ahead[slot]().paused if ahead else games[slot]

        slots = range(len(games))
        results = [self.workers.later(Worker.play, partial(arguments, slot)) for slot in slots]
        self._in_play.append((job, results))
