"""What `import pgpong` offers."""

import annotationlib
import functools
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pgpong.evaluation import scoring
from pgpong.evaluation import tournament as tournaments
from pgpong.evaluation.agent import Agent, Player
from pgpong.evaluation.variant import Variant
from pgpong.options.numbers import Where, Whole, shown
from pgpong.sweeps import sweep as sweeping
from pgpong.system.errors import PgpongError, explaining_system_errors
from pgpong.training import train as training

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pgpong.videos.video import Clip

__all__ = [
    "Agent", "PgpongError", "evaluate", "load", "plot", "report", "show", "sweep", "tournament",
    "train", "versus", "weights",
]  # fmt: skip


def _public[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """A wrong call, or a file that the system refuses, is a `PgpongError` too."""
    # Some annotations name what is imported only on use, so they must not be evaluated.
    signature = inspect.signature(function, annotation_format=annotationlib.Format.STRING)

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            signature.bind(*args, **kwargs)
        except TypeError as error:
            name = function.__name__
            raise PgpongError(f"{name}(): {error}. See help(pgpong.{name}).") from None
        with explaining_system_errors():
            return function(*args, **kwargs)

    return checked


train, sweep = _public(training.train), _public(sweeping.sweep)


@_public
def load(
    path: Where | None = None,
    seed: int = 0,
    sample: bool | None = None,
    full_action_space: bool = False,
) -> Agent:
    """Open a checkpoint, a run's folder or a 2016 `save.p`. With no path, the pretrained agent.

    Give `full_action_space` as you gave it to Gymnasium, since it renumbers the actions.
    """
    return Agent.load("pretrained" if path is None else path, seed, sample, full_action_space)


@_public
def evaluate(
    agent: Player | Where | None = None,
    games: Whole = scoring.GAMES,
    seed: Whole = 0,
    env: str | None = None,
    workers: Whole | None = None,
    difficulty: Whole | None = None,
    mode: Whole | None = None,
) -> scoring.Score:
    """Score an agent, or any object with `reset()` and `act(frame)`. With none, the latest run."""
    player = _player(agent)
    variant = Variant.of(player, env=env, difficulty=difficulty, mode=mode)
    return scoring.evaluate(player, games, seed, variant, workers)


@_public
def versus(
    a: Player | Where,
    b: Player | Where,
    games: Whole = scoring.DUELS,
    seed: Whole = 0,
    env: str | None = None,
    workers: Whole | None = None,
    difficulty: Whole | None = None,
    mode: Whole | None = None,
) -> scoring.Score:
    """Score `a` against `b`, changing sides. Whoever is on the left is shown the frame mirrored."""
    player, opponent = _player(a), _player(b)
    variant = Variant.of_duels(player, opponent, env=env, difficulty=difficulty, mode=mode)
    return scoring.versus(player, opponent, games, seed, variant, workers)


@_public
def tournament(
    *agents: Player | Where,
    points: Whole = tournaments.POINTS,
    seed: Whole = 0,
    env: str | None = None,
    workers: Whole | None = None,
    difficulty: Whole | None = None,
    mode: Whole | None = None,
) -> tournaments.Tournament:
    """Have each pair play for `points`, and rate them. One run alone stands for its snapshots."""
    players: Sequence[Player]
    if len(agents) > 1 or any(map(_is_player, agents)):
        players = [_player(agent) for agent in agents]
    else:
        players = tournaments.entrants(cast(Where, agents[0]) if agents else None)
    variant = Variant.of_duels(*players, env=env, difficulty=difficulty, mode=mode)
    return tournaments.tournament(players, points, seed, workers, variant)


@_public
def show(
    agent: Player | Where | None = None,
    seconds: float | None = 20,
    seed: Whole = 0,
    saliency: bool = False,
    env: str | None = None,
    difficulty: Whole | None = None,
    mode: Whole | None = None,
) -> Clip:
    """Return a video of a game, by default of the latest run's agent.

    A notebook shows it inline, and it has `.save(path)`.
    """
    from pgpong.videos.video import Clip

    player = _player(agent)
    variant = Variant.of(player, env=env, difficulty=difficulty, mode=mode)
    return Clip.of(player, seconds, seed, saliency, variant)


@_public
def plot(*runs: Where | tournaments.Tournament) -> Figure:
    """Draw the learning curves of runs or sweeps, or a tournament. With none, the latest run's."""
    from pgpong.plots import curves
    from pgpong.plots.tournament import figure

    if len(runs) == 1 and isinstance(runs[0], tournaments.Tournament):
        return figure(runs[0])
    return curves.runs_figure(curves.find_runs(cast(Sequence[Where], runs)))


@_public
def weights(agent: Agent | Where | None = None) -> Figure:
    """Return a picture of what the agent's weights look for. With none, the latest run's."""
    from pgpong.plots.weights import weights_figure

    return weights_figure(agent if isinstance(agent, Agent) else Agent.load(agent))


@_public
def report(
    run: Where | None = None, games: Whole = scoring.GAMES, out: Where | None = None
) -> Path:
    """Write a page about a run, by default in its folder, and return its path."""
    from pgpong.reports.report import write_report

    return write_report(run, games, out)


def _is_player(agent: Any) -> bool:
    """Whether it is meant as a player, and not as the name of one."""
    return hasattr(agent, "act") or hasattr(agent, "reset") or callable(agent)


def _player(agent: Any) -> Player:
    if not _is_player(agent):
        return Agent.load(agent)
    has_methods = all(callable(getattr(agent, name, None)) for name in ("act", "reset"))
    if isinstance(agent, type) or not has_methods:
        raise PgpongError(
            f"An agent must be an object with reset() and act(frame), not {shown(agent)}."
        )
    return cast(Player, agent)
