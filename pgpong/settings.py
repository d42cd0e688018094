"""Settings: every hyperparameter, with the values of the default recipe, `fast`.

Each one is also a flag of `train`: `learning_rate` is `--learning-rate`.
"""

from dataclasses import dataclass, field
from typing import Any

GAMES = {  # Gymnasium's id: (fewest frames a step, most frames a step, chance that a move sticks)
    "ALE/Pong-v5": (4, 4, 0.25),
    "Pong-v0": (2, 4, 0.25),
    "Pong-v4": (2, 4, 0.0),
}


def setting(default: Any, gloss: str, low: float = 0, high: float = 1e12, only: str = "") -> Any:
    """A field with its help, its range, and the recipes that use it if not all do."""
    return field(default=default, metadata={"gloss": gloss, "range": (low, high), "only": only})


# fmt: off
@dataclass(frozen=True)
class Settings:
    recipe: str = setting("fast", "fast, classic or dqn")
    env: str = setting("ALE/Pong-v5", "which Pong: ALE/Pong-v5, Pong-v0 or Pong-v4")
    seed: int = setting(0, "with the other settings, fixes the whole run")

    # Playing
    games: int = setting(16, "games played side by side", 1, 256)
    rollout: int = setting(128, "steps of each game per batch; 0 is a whole game", 0, 54_000)
    overlap: bool = setting(True, "play the next batch while learning from this one")

    # The network
    split: bool = setting(True, "separate inputs for pixels that appear and that vanish")
    pools: tuple[int, ...] = setting((2, 4, 8, 16), "cell sizes of the input grids", 1, 80)
    hidden: int = setting(128, "hidden units", 1, 1024)

    # Returns
    gamma: float = setting(0.99, "what a reward is worth for each step that it is away", 0, 1)

    # RMSProp
    learning_rate: float = setting(1.5e-3, "the size of a weight's usual step", 0, 1)
    rate_halves: int = setting(100_000, "steps until the learning rate has halved; 0 is never")
    rms_decay: float = setting(0.99, "how slowly the mean squared gradient forgets", 0, 0.99999)
    weight_decay: float = setting(0.0, "share of every weight removed after each batch", 0, 1)

    # Learning from a batch
    minibatch: int = setting(128, "steps per update", 1, 8192, "fast dqn")
    passes: int = setting(3, "times that a step is learned from, on average", 1, 64, "fast dqn")
    critic: float = setting(2.0, "weight of the value's error; 0 is no critic", 0, 100, "fast")
    lam: float = setting(0.95, "1 trusts the rewards that came, 0 the critic", 0, 1, "fast")
    clip: float = setting(0.2, "how far a move's chance may shift; 0 is no limit", 0, 100, "fast")

    # Q-learning
    replay: int = setting(200_000, "steps remembered; 0 is the last batch alone", 0, 1e6, "dqn")
    target_every: int = setting(4000, "steps between target networks; 0 is none", only="dqn")
    lookahead: int = setting(10, "real rewards used before the estimate takes over", 1, 100, "dqn")
    epsilon: float = setting(0.01, "final chance of a random move", 0, 1, "dqn")
    explore_steps: int = setting(50_000, "steps over which that chance falls from 1", 1, only="dqn")


RECIPES = {
    "fast": Settings(),
    "classic": Settings(
        recipe="classic", games=10, rollout=0, overlap=False, split=False, pools=(1,), hidden=200,
        learning_rate=1e-4, rate_halves=0,
    ),
    "dqn": Settings(recipe="dqn", rollout=64, pools=(1, 2, 4, 8), learning_rate=5e-4, passes=6),
}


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
