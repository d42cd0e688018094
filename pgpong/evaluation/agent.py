"""A trained agent: finding the one that the user means, and asking it for moves."""

import copy
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from pgpong import policy
from pgpong.atari.emulator import JOYSTICK
from pgpong.checkpoint import Checkpoint
from pgpong.evaluation.screens import screen_of
from pgpong.learners import LEARNERS
from pgpong.loop import Learner, network_of
from pgpong.options.checks import checked
from pgpong.options.numbers import Where, path, switch
from pgpong.play import Actor
from pgpong.settings import Settings
from pgpong.sparse import Floats
from pgpong.storage.folder import RunFolder, latest_run
from pgpong.storage.loading import load_checkpoint
from pgpong.system.errors import PgpongError

PRETRAINED = Path(__file__).parents[1] / "pretrained"  # Laid out as a run's folder is.


@runtime_checkable
class Player(Protocol):
    """Anything that can be scored or shown."""

    def reset(self) -> object:
        """Called before each game."""

    def act(self, frame: NDArray[np.uint8]) -> int:
        """From Gymnasium's frame to Gymnasium's action."""


def find_agent(name: Where | None) -> Path:
    """The file that an AGENT stands for. With none, the latest run's."""
    if isinstance(name, str) and name == "pretrained":
        if RunFolder(name).files():
            raise PgpongError(
                "You have a run called pretrained. Say ./pretrained for it, or rename it."
            )
        name = PRETRAINED
    elif isinstance(name, str) and name.startswith("pretrained/") and not Path(name).exists():
        name = PRETRAINED.parent / name  # One of its levels, by the name that scores give it.
    where = latest_run().path if name is None else path("An agent", name)
    for candidate in (where, where / "best.pkl", where / "latest.pkl"):
        if candidate.is_file():
            return candidate
    problem = "holds no best.pkl or latest.pkl" if where.is_dir() else "does not exist"
    raise PgpongError(
        f"{where} {problem}. Give a checkpoint file, a run's folder or the word pretrained."
    )


def ages(name: Where | None) -> list[Path]:
    """The files of an agent's younger selves, youngest first, and last its own."""
    own = find_agent(name)
    younger = RunFolder(own.parent).snapshot_files() if own.stem in ("best", "latest") else []
    return [*younger, own]


def _name_of(file: Path) -> str:
    """The shipped files are named without the long path to where pgpong is installed."""
    if file == PRETRAINED / "best.pkl":
        return "pretrained"
    if file.is_relative_to(PRETRAINED):
        return file.relative_to(PRETRAINED.parent).as_posix()
    return str(file)


class Agent:
    """Plays Pong from Gymnasium's frames. After a move, its attributes show its thinking."""

    def __init__(
        self,
        saved: Checkpoint,
        name: str,
        seed: int = 0,
        sample: bool | None = None,
        full_action_space: bool = False,
    ) -> None:
        self.name = name
        self.settings = Settings(**saved["settings"])
        self.steps: int = saved["steps"]
        self.network = network_of(self.settings, self.learner, saved["weights"])
        self.sample = self.learner.SAMPLES if sample is None else switch("sample", sample)
        self.full_action_space = switch("full_action_space", full_action_space)
        self.rng = np.random.default_rng(checked("seed", seed))
        self.reset()

    @classmethod
    def load(
        cls,
        where: Where | None,
        seed: int = 0,
        sample: bool | None = None,
        full_action_space: bool = False,
    ) -> Self:
        file = find_agent(where)
        return cls(load_checkpoint(file), _name_of(file), seed, sample, full_action_space)

    def __repr__(self) -> str:
        trained = f", {self.steps:,} steps" if self.steps else ""
        return f"{self.name} ({self.settings.recipe}{trained})"

    def __getstate__(self) -> dict[str, Any]:
        """A copy shares the weights, but not the game that is being played."""
        return {name: value for name, value in vars(self).items() if name != "actor"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.actor = Actor(self.settings, self.network, self._choose)

    def twin(self, rng: np.random.Generator) -> Self:
        twin = copy.copy(self)
        twin.rng = rng
        return twin

    def reset(self) -> None:
        """Forget the last frame. Call this before each game."""
        self.actor = Actor(self.settings, self.network, self._choose)

    def act(self, frame: NDArray[np.uint8]) -> int:
        """Return Gymnasium's action for a (210, 160, 3) frame, or a (210, 160) grayscale one."""
        action = self.actor.act(screen_of(frame))
        return JOYSTICK[action] if self.full_action_space else action

    def _choose(self, outputs: Floats) -> int:
        if self.sample:
            return policy.sample(self.chances, self.rng)
        return int(policy.best(self.learner.preferences(outputs)))

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.settings.recipe]

    @property
    def manner(self) -> str:
        return "drawing its moves" if self.sample else "taking its best move"

    @property
    def outputs(self) -> Floats:
        if not hasattr(self.actor, "outputs"):
            raise PgpongError("The agent has not seen a frame yet. Call act(frame) first.")
        return self.actor.outputs

    @property
    def chances(self) -> Floats:
        """Of each of `settings.moves`, as it would draw them in training."""
        return self.learner.chances(self.outputs, self.settings, self.steps)

    @property
    def chance_of_up(self) -> float:
        moves = zip(self.settings.moves, self.chances, strict=True)
        return float(sum(chance for move, chance in moves if move.startswith("up")))
