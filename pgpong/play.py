"""Playing: look, choose a move, make it, and write down what happened."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

import numpy as np

from pgpong import frames, inputs
from pgpong.frames import Frame, Screen
from pgpong.network import Network
from pgpong.settings import MOVES, Settings
from pgpong.sparse import Floats, Indices, Inputs, InputTable


class Game(Protocol):
    """All that the agent can see of Pong, and all that it can do."""

    screen: Screen
    last_screen: Screen  # One step ago; at the start of a game, the same as `screen`.
    last_action: int | None
    over: bool

    def step(self, action: int) -> float:
        """Move the paddle. The reward is +1 for a point won, -1 for a point lost, else 0."""


class Actor:
    """The one path from a screen to a move, in training, scoring and the window alike."""

    def __init__(self, settings: Settings, network: Network, choose: Callable[[Floats], int]):
        self.encoder, self.network, self.choose = inputs.encoder(settings), network, choose
        self.actions = [MOVES[name] for name in settings.moves]  # Gymnasium's, for each move.
        self.reset()

    def reset(self, last_screen: Screen | None = None, last_action: int | None = None) -> None:
        """Start a game, or take one up in the middle."""
        self.now = None if last_screen is None else Frame(frames.court(last_screen))
        self.made(last_action)

    def made(self, action: int | None) -> None:
        """Say what the last action was, if it was not the actor's own choice."""
        self.move = self.actions.index(action) if action in self.actions else None

    def encode(self, screen: Screen) -> None:
        now = Frame(frames.court(screen))
        self.before, self.now = self.now or now, now
        self.inputs = self.encoder.encode(now, self.before, self.move)

    def look(self, screen: Screen) -> None:
        self.encode(screen)
        self.activations, self.outputs = self.network.forward(self.inputs)

    def act(self, screen: Screen) -> int:
        """Return Gymnasium's action."""
        self.look(screen)
        self.move = self.choose(self.outputs)
        return self.actions[self.move]


class Rollout(NamedTuple):
    """A stretch of one game. The first two have an extra row, for where the last step led."""

    inputs: InputTable  # (steps + 1) what the network saw
    outputs: Floats  # (steps + 1, outputs) what it made of that
    moves: Indices  # (steps,)
    rewards: Floats  # (steps,)
    opponent: Literal["computer", "rival", "itself"] = "computer"
    rival_rating: float = 0.0


type Batch = list[Rollout]  # One from each game, or two if the agent played both sides.


def steps_in(batch: Batch) -> int:
    """A step of the game counts once, even if both sides learn from it."""
    decisions = sum(len(rollout.rewards) for rollout in batch)
    on_both_sides = sum(len(rollout.rewards) for rollout in batch if rollout.opponent == "itself")
    return decisions - on_both_sides // 2


class Trajectory:
    """Writes down what an actor saw and did, and what came of it."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.inputs: list[Inputs] = []
        self.outputs: list[Floats] = []
        self.moves: list[int | None] = []
        self.rewards: list[float] = []

    def add(self, reward: float) -> None:
        """Call this after each step."""
        self.inputs.append(self.actor.inputs)
        self.outputs.append(self.actor.outputs)
        self.moves.append(self.actor.move)
        self.rewards.append(reward)

    def end(self, screen: Screen) -> Rollout:
        """Take one more look, at where the last step led."""
        self.actor.look(screen)
        return Rollout(
            InputTable.of([*self.inputs, self.actor.inputs]),
            np.array([*self.outputs, self.actor.outputs]),
            np.array(self.moves),
            np.array(self.rewards, np.float32),
        )


def play(game: Game, actor: Actor, steps: int) -> Rollout:
    """Play for `steps` steps, or to the end of the game if that comes first."""
    actor.reset(game.last_screen, game.last_action)
    trajectory = Trajectory(actor)
    for _ in range(steps):
        action = actor.act(game.screen)
        trajectory.add(game.step(action))
        if game.over:
            break
    return trajectory.end(game.screen)
