"""The arcade: a run's games, played by whichever worker is free.

A job depends only on the weights, a paused game and a seed, so who plays it makes no difference.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pgpong import play, policy
from pgpong.atari.emulator import MOST_FRAMES, Paused, Pong, Result
from pgpong.learners import LEARNERS
from pgpong.loop import Run, network_of
from pgpong.network import Weights
from pgpong.play import Actor, Batch, Rollout
from pgpong.sparse import Floats
from pgpong.system.signals import Stop
from pgpong.system.workers import SPAWN, Workers


class Order(NamedTuple):
    """A batch that has been asked for."""

    number: int
    steps: int  # The run's, at the time.


type Played = tuple[Rollout, Paused, Result | None]


class Station:
    """What every worker keeps: an emulator, and each order's weights, in shared memory."""

    def __init__(self, run: Run) -> None:
        self.settings = run.settings
        self.game = Pong(run.settings.env)
        self.most_orders = 1 + run.settings.overlap
        weights = run.network.weights.items()
        self._shared = [
            {name: (SPAWN.RawArray("b", w.nbytes), w.shape) for name, w in weights}
            for _ in range(self.most_orders)
        ]

    def weights(self, order: Order) -> Weights:
        shared = self._shared[order.number % self.most_orders]
        return {name: np.ndarray(shape, np.float32, raw) for name, (raw, shape) in shared.items()}

    def play(self, order: Order, slot: int, paused: Paused) -> Played:
        settings, game = self.settings, self.game
        # NumPy ignores trailing zeros in a seed, so the 1 keeps these apart from the loop's.
        rng = np.random.default_rng([settings.seed, order.number, slot, 1])
        game.start(rng, paused)
        learner = LEARNERS[settings.recipe]

        def choose(outputs: Floats) -> int:
            return policy.sample(learner.chances(outputs, settings, order.steps), rng)

        actor = Actor(settings, network_of(settings, learner, self.weights(order)), choose)
        steps = settings.rollout * settings.growth(order.steps) or MOST_FRAMES // 2
        rollout = play.play(game, actor, steps)
        return (rollout, Paused(), game.result) if game.over else (rollout, game.pause(), None)


class Arcade:
    """With `overlap` it has two batches on order, not one.

    Then no core waits while the loop learns, at a price: each batch is played by a network that
    is one batch out of date.
    """

    def __init__(self, run: Run, workers: int, stop: Stop) -> None:
        self._station, self._stop = Station(run), stop
        self._games = [Paused() for _ in range(run.settings.games)]  # As last collected.
        self._orders: deque[tuple[Order, list[Callable[[], Played]]]] = deque()
        self._ordered = 0
        self.results: list[Result] = []  # Of the games that finished in the last batch.
        self.workers = Workers(workers, self._station)

    def open(self, run: Run, state: dict[str, Any] | None) -> None:
        """Start playing, first placing again any orders that a saved run was waiting for."""
        if state is not None:
            self._games, self._ordered = state["games"], state["collected"]
            for order in state["orders"]:
                self._order(order["weights"], order["steps"])
        self._top_up(run)

    def play_batch(self, run: Run) -> Batch:
        """Order a batch from the network as it is now, and wait for the oldest on order."""
        self._top_up(run)
        with self._stop.allowed():  # Nothing has changed yet, so the batch can be played again.
            played = [job() for job in self._orders[0][1]]
        self._orders.popleft()
        self._games = [paused for _, paused, _ in played]
        self.results = [result for _, _, result in played if result]
        return [rollout for rollout, _, _ in played]

    def state(self) -> dict[str, Any]:
        return {
            "collected": self._ordered - len(self._orders),
            "games": [{k: v for k, v in game.items() if k != "state"} for game in self._games],
            "orders": [
                {"steps": order.steps, "weights": self._station.weights(order)}
                for order, _ in self._orders
            ],
        }

    def _top_up(self, run: Run) -> None:
        while len(self._orders) < self._station.most_orders:
            self._order(run.network.weights, run.steps)

    def _order(self, weights: Weights, steps: int) -> None:
        order, games = Order(self._ordered, steps), self._games
        self._ordered += 1
        for name, shared in self._station.weights(order).items():
            shared[:] = weights[name]
        ahead = self._orders[-1][1] if self._orders else None

        def arguments(slot: int) -> tuple[Order, int, Paused]:
            """A game waits for its own last rollout, not for the whole batch."""
            return order, slot, ahead[slot]()[1] if ahead else games[slot]

        jobs = [self.workers.later(Station.play, partial(arguments, s)) for s in range(len(games))]
        self._orders.append((order, jobs))
