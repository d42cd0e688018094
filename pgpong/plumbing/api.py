"""What `import pgpong` offers."""

from typing import TYPE_CHECKING

from pgpong.plumbing import matches
from pgpong.plumbing.agents import Agent, Where
from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.sweeps import sweep
from pgpong.plumbing.training import train

if TYPE_CHECKING:
    from pgpong.pictures.video import Clip

__all__ = ["Agent", "PgpongError", "evaluate", "load", "show", "sweep", "train"]


def load(path: Where | None = None, seed: int = 0, sample: bool | None = None) -> Agent:
    """Open a checkpoint, a run's folder or a 2016 `save.p`. With no path, the pretrained agent."""
    return Agent.load("pretrained" if path is None else path, seed, sample)


def evaluate(
    agent: Agent | Where | None = None,
    games: int = 30,
    seed: int = 0,
    env: str = "ALE/Pong-v5",
    workers: int | None = None,
) -> matches.Score:
    """Score an agent over whole games, as the `eval` command does."""
    return matches.evaluate(_agent(agent), games, seed, env, workers)


def show(
    agent: Agent | Where | None = None,
    seconds: float | None = 20,
    seed: int = 0,
    saliency: bool = False,
) -> "Clip":
    """Return a video of a game, which a notebook shows inline."""
    from pgpong.pictures.video import Clip

    return Clip.of(_agent(agent), seconds, seed, saliency)


def _agent(agent: Agent | Where | None) -> Agent:
    return agent if isinstance(agent, Agent) else load(agent)
