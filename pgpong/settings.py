"""Settings: every hyperparameter, with the values of the default recipe, `fast`.

Each one is also a flag of `train`: `learning_rate` is `--learning-rate`. The other recipes' values
stand in their learners' files.
"""

import math
from dataclasses import dataclass, field
from typing import Any

ENVS = {  # Gymnasium's id: (fewest frames a step, most frames a step, chance that a move sticks)
    "ALE/Pong-v5": (4, 4, 0.25),
    "Pong-v0": (2, 4, 0.25),
    "Pong-v4": (2, 4, 0.0),
    "PongNoFrameskip-v4": (4, 4, 0.0),  # With the skip of 4 that papers and libraries add.
}
# Gymnasium's number for each move.
MOVES = {"stay": 0, "fire": 1, "up": 2, "down": 3, "upfire": 4, "downfire": 5}
MOST_GROWTH = 16
LONGEST_GAME = 54_000  # In steps: half an hour, at two frames each.


def setting(
    default: Any,
    gloss: str,
    low: float = 0,
    high: float = 1e12,
    before: Any = None,
    shapes: bool = False,
) -> Any:
    """A field with its help and its range.

    A checkpoint from before the setting existed is given `before`, or else the default.
    `shapes` marks a setting that the weights are tied to, which `--start-from` must keep.
    """
    older = default if before is None else before
    facts = {"gloss": gloss, "range": (low, high), "before": older, "shapes": shapes}
    return field(default=default, metadata=facts)


# fmt: off
@dataclass(frozen=True)
class Settings:
    recipe: str = setting("fast", "which learner, with its defaults")
    env: str = setting("ALE/Pong-v5", "which Pong")
    difficulty: int = setting(0, "1 halves the computer's paddle, 2 the agent's, 3 both", 0, 3)
    mode: int = setting(0, "1 has faster serves and a faster computer", 0, 1)
    seed: int = setting(0, "with the other settings, fixes the whole run")

    # Playing
    moves: tuple[str, ...] = setting(
        ("up", "down", "stay"), "what it may do", before=("up", "down"), shapes=True)
    games: int = setting(8, "games played side by side", 1, 256)
    rollout: int = setting(64, "steps of each game per batch; 0 is a whole game", 0, LONGEST_GAME)
    batch_doubles: int = setting(200_000, "steps until batches have doubled; 0 is never", before=0)
    no_ops: int = setting(30, "most idle frames to begin a game with no luck", 0, 60, before=0)
    overlap: bool = setting(True, "play the next batch while learning from this one")

    # Self-play
    self_play: float = setting(0.5, "share of games played against itself", 0, 1, before=0.0)
    self_play_after: int = setting(200_000, "steps until those duels begin")
    opponent: str = setting("computer", "an agent to train against, in every game")

    # Inputs
    split: bool = setting(True, "separate inputs for pixels that appear and vanish", shapes=True)
    stack: bool = setting(False, "the two frames in place of their difference", shapes=True)
    pools: tuple[int, ...] = setting((8, 16), "cell sizes of the places", 1, 160, shapes=True)
    offsets: tuple[int, ...] = setting(
        (1, 2, 4, 8), "cell sizes of the offsets; 0 is none", 0, 80, before=(), shapes=True)
    reach: int = setting(8, "cells each way in a grid of offsets", 1, 80, shapes=True)
    last_move: bool = setting(False, "tell the network its last move", shapes=True)

    # The network
    network: str = setting("dense", "two plain layers, or convolutions first", shapes=True)
    hidden: int = setting(128, "hidden units", 1, 1024, shapes=True)
    mirror: bool = setting(True, "also see the court upside down", before=False, shapes=True)

    # Returns
    gamma: float = setting(0.99, "what a reward is worth for each step that it is away", 0, 1)

    # RMSProp
    learning_rate: float = setting(1.2e-3, "the size of a weight's usual step", 0, 1)
    rate_halves: int = setting(1_000_000, "steps until the learning rate has halved; 0 is never")
    rms_decay: float = setting(0.98, "how slowly the mean squared gradient forgets", 0, 0.99999)
    weight_decay: float = setting(0.0, "share of every weight removed after each batch", 0, 1)
    average: float = setting(
        0.05, "memory of the saved mean of the weights, as a share of the run", 0, 1, before=0.0)

    # Learning from a batch
    minibatch: int = setting(128, "steps per update", 1, 8192)
    passes: int = setting(2, "times that a step is learned from, on average", 1, 64)
    critic: float = setting(4.0, "weight of the value's error; 0 is no critic", 0, 100)
    lam: float = setting(0.87, "1 trusts the rewards that came, 0 the critic", 0, 1)
    clip: float = setting(0.25, "how far a move's chance may shift; 0 is no limit", 0, 100)

    # Patience, late in a run
    patient_after: int = setting(15_000_000, "steps until it turns patient; 0 is never", before=0)
    patient_gamma: float = setting(0.9999, "its gamma from then on", 0, 1)

    # Q-learning
    replay: int = setting(10_000, "steps remembered; 0 is the last batch alone", 0, 1e6)
    target_every: int = setting(1000, "steps between target networks; 0 is none")
    double: bool = setting(True, "the network picks a move, its target values it", before=False)
    lookahead: int = setting(5, "real rewards used before the estimate takes over", 1, 100)
    epsilon: float = setting(0.01, "final chance of a random move", 0, 1)
    explore_steps: int = setting(20_000, "steps over which that chance falls from 1", 1)

    def growth(self, steps: int) -> int:
        """How many times their first size the batch and the minibatch are, after `steps`."""
        age = steps / self.batch_doubles if self.batch_doubles else 0
        return min(int(math.sqrt(1 + 3 * age)), MOST_GROWTH)

    def is_patient(self, steps: int) -> bool:
        """Haste teaches it to attack, and then patience teaches it not to miss."""
        return 0 < self.patient_after <= steps

    def discount(self, steps: int) -> float:
        """Gamma, after `steps`."""
        return max(self.gamma, self.patient_gamma) if self.is_patient(steps) else self.gamma

    def rollout_steps(self, steps: int) -> int:
        """The most that each game plays in a batch, after `steps`."""
        return self.rollout * self.growth(steps) or LONGEST_GAME


@dataclass(frozen=True)
class GridSettings:
    """For the `gridworld` command."""

    alpha: float = setting(0.5, "how far a value moves towards its target", 1e-6, 1)
    gamma: float = setting(0.9, "what a reward is worth for each move that it is away", 0, 0.999)
    epsilon: float = setting(0.1, "the chance of a random move", 0, 1)
    start_value: float = setting(0.0, "what the table holds at first", -100, 100)
    episodes: int = setting(300, "walks from the start", 1, 100_000)
    seed: int = setting(0, "fixes the random moves")
# fmt: on
