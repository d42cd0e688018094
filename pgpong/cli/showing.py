"""The commands that draw: `plot`, `weights` and `report`. Each imports Matplotlib only to run."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from cyclopts import Parameter

from pgpong.cli import flags
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.scoring import GAMES
from pgpong.system.output import say

type Picture = Annotated[str, Parameter(help="a .png, .svg, .pdf or .jpg")]


@dataclass
class Plot:
    """Draw learning curves."""

    runs: Annotated[tuple[str, ...], Parameter(name="RUN", show_default=False)] = ()
    """folders of runs or of sweeps [default: your latest run]"""
    _: KW_ONLY
    out: Picture

    def run(self) -> None:
        from pgpong.plots import curves, figures

        out, runs = figures.output(self.out), curves.find_runs(self.runs)
        figures.save(curves.runs_figure(runs), out)
        say(f"Wrote {out}, from {', '.join(str(run.path) for run in runs)}")


@dataclass
class Weights:
    """Draw what the agent does about each ball, and the weights behind that."""

    agent: flags.AgentName = None
    _: KW_ONLY
    out: Picture

    def run(self) -> None:
        from pgpong.plots import figures, weights

        out, agent = figures.output(self.out), Agent.load(self.agent)
        say(f"Agent: {agent}")
        figures.save(weights.weights_figure(agent), out)
        say(f"Wrote {out}")


@dataclass
class Report:
    """Write a page on what a run has learned: scores, a tournament of its ages, and videos."""

    folder: Annotated[str | None, Parameter(name="RUN")] = None
    """a run's folder, or pretrained [default: your latest run]"""
    _: KW_ONLY
    games: str = str(GAMES)
    """how many to score the best agent on; the tournament grows with it"""
    out: str | None = None
    """an .html [default: report.html in the run's folder; for pretrained, in this one]"""

    def run(self) -> None:
        from pgpong.reports.report import write_report

        say(f"Wrote {write_report(self.folder, self.games, self.out)}")
