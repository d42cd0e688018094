"""The commands that learn: `train`, `sweep`, `gridworld` and `check`."""

import sys
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from cyclopts import Parameter

from pgpong.cli import flags
from pgpong.cli.flags import GridFlags, SettingFlags, Switch
from pgpong.evaluation.scoring import GAMES
from pgpong.options.numbers import number, path
from pgpong.storage.folder import RUNS
from pgpong.sweeps import plan, sweep
from pgpong.system.output import command, say
from pgpong.training.train import train


@dataclass(kw_only=True)
class Train(SettingFlags):  # type: ignore[misc]
    """Train an agent, or resume a run. Its settings are fixed when it starts."""

    out: str | None = None
    """the run's folder [default: checkpoints/RECIPE]"""
    steps: str | None = None
    """stop when the run has taken this many in all"""
    minutes: str | None = None
    """stop this long after starting"""
    hours: str | None = None
    """the same, added to any minutes [default: 8, if there is no other limit]"""
    workers: flags.Workers = None
    fresh: Switch = False
    """start again in the same folder; the old run is moved aside"""
    start_from: str | None = None
    """begin a new run with this agent's weights"""
    imitate: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None
    """begin a new run by copying the play in these recordings"""
    tensorboard: Switch = False
    """log for TensorBoard too (an extra)"""
    quiet: Switch = False
    """print nothing"""

    def run(self) -> None:
        train(**flags.given(self))


@dataclass
class Sweep:
    """Train every combination of settings with several seeds, then compare them."""

    grid: Annotated[tuple[str, ...], Parameter(name="SETTING=A,B", show_default=False)] = ()
    """such as learning_rate=1e-3,3e-3 or split=true,false or pools=1,2+4+8"""
    _: KW_ONLY
    seeds: str = str(sweep.SEEDS)
    """how many runs of each combination"""
    seed: str = "0"
    """the first of their seeds"""
    steps: str = str(sweep.STEPS)
    """for each run"""
    games: str = str(GAMES)
    """to score each run on"""
    out: str = str(sweep.OUT)
    """the sweep's folder"""
    workers: flags.Workers = None
    scheduler: str | None = None
    """run on this Dask cluster (an extra)"""

    def run(self) -> None:
        given = flags.given(self)
        sweep.sweep(plan.combinations(given.pop("grid")), **given)


@dataclass(kw_only=True)
class Gridworld(GridFlags):  # type: ignore[misc]
    """Watch tabular Q-learning fill in its table."""

    out: str | None = None
    """save it as a .gif or .mp4"""

    def run(self) -> None:
        from pgpong.gridshow import table

        given = flags.given(self)
        out = path("--out", given.pop("out")) if "out" in given else None
        table.teach(given, out, live=sys.stdout.isatty())


@dataclass
class Check:
    """Mark your copy of tutorial/homework.py."""

    file: Annotated[str, Parameter(name="FILE")]
    _: KW_ONLY
    train: Switch = False
    """if all pass, train an agent with your functions, in checkpoints/homework"""
    steps: str = "200k"
    """for that agent; a run that was stopped short of them carries on"""

    def run(self) -> None:
        from pgpong.homework.marking import mark
        from pgpong.homework.running import opened
        from pgpong.homework.training import train_with

        file, steps = path("FILE", self.file), number("steps", self.steps, int, 0)
        with opened(file) as answers:
            mark(answers, file)
            if self.train:
                train_with(answers, RUNS / "homework", steps)
            else:
                say(f"Now train an agent with them:  {command('check', self.file, '--train')}")
