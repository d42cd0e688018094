"""A trained agent: finding the one that the user means, and asking it for moves."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pgpong.checkpoint import Checkpoint
from pgpong.frames import Encoding, Floats, difference, lit_pixels
from pgpong.learners import LEARNERS, dqn
from pgpong.network import Network
from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.loading import load_checkpoint
from pgpong.settings import Settings

PRETRAINED = Path(__file__).parents[1] / "pretrained.pkl"
RUNS = Path("checkpoints")
GYMNASIUM_UP, GYMNASIUM_DOWN = 2, 3

Where = str | os.PathLike[str]


def latest_run() -> Path | None:
    saves = sorted(RUNS.glob("*/latest.pkl"), key=lambda path: path.stat().st_mtime)
    return saves[-1].parent if saves else None


def find_agent(name: Where | None) -> Path:
    """The file that an AGENT stands for. With none, the latest run's, or else the pretrained."""
    if name is None:
        name = latest_run() or "pretrained"
    if name == "pretrained":
        return PRETRAINED
    path = Path(name).expanduser()
    for candidate in (path, path / "best.pkl", path / "latest.pkl"):
        if candidate.is_file():
            return candidate
    problem = "holds no best.pkl or latest.pkl" if path.is_dir() else "does not exist"
    raise PgpongError(
        f"{path} {problem}. Give a checkpoint file, a run's folder or the word pretrained."
    )


def value_of(recipe: str, outputs: Floats) -> Floats | None:
    """The return that a network expects, if it is the kind that has an opinion."""
    if recipe == "dqn":
        return dqn.best_q(outputs)
    return outputs[..., 1] if outputs.shape[-1] > 1 else None


class Agent:
    """Plays Pong from Gymnasium's frames. After a move, its attributes show its thinking."""

    def __init__(
        self, saved: Checkpoint, name: str, seed: int = 0, sample: bool | None = None
    ) -> None:
        self.name = name
        self.settings = Settings(**saved["settings"])
        self.steps: int = saved["steps"]
        self.network = Network(Encoding(self.settings.split, self.settings.pools), saved["weights"])
        self.sample = self.settings.recipe == "classic" if sample is None else sample
        self.rng = np.random.default_rng(seed)
        self.reset()

    @classmethod
    def load(cls, where: Where | None, seed: int = 0, sample: bool | None = None) -> "Agent":
        path = find_agent(where)
        return cls(
            load_checkpoint(path), "pretrained" if path == PRETRAINED else str(path), seed, sample
        )

    def __repr__(self) -> str:
        trained = f", {self.steps:,} steps" if self.steps else ""
        return f"{self.name} ({self.settings.recipe}{trained})"

    def reset(self) -> None:
        """Forget the last frame. Call this before each game."""
        self.lit: NDArray[np.bool_] | None = None

    def act(self, frame: NDArray[np.uint8]) -> int:
        """Return Gymnasium's action for a (210, 160, 3) frame."""
        if not isinstance(frame, np.ndarray) or frame.shape != (210, 160, 3):
            found = frame.shape if isinstance(frame, np.ndarray) else type(frame).__name__
            raise PgpongError(
                f"act() needs Gymnasium's unwrapped (210, 160, 3) frame, not {found}."
            )
        return GYMNASIUM_UP if self.goes_up(frame[:, :, 0]) else GYMNASIUM_DOWN

    def goes_up(self, screen: NDArray[np.uint8]) -> bool:
        """Choose a move from one channel of the screen."""
        now = lit_pixels(screen)
        self.changes, self.lit = difference(now, now if self.lit is None else self.lit), now
        self.hidden, self.outputs = self.network.forward(self.network.encoding.one(self.changes))
        if self.sample:
            return bool(self.rng.random() < self.chance_of_up)
        return bool(self.outputs[0] > 0)

    @property
    def chance_of_up(self) -> float:
        learner = LEARNERS[self.settings.recipe]
        return float(learner.chance_of_up(self.settings, self.steps, self.outputs[0]))
