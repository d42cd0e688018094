"""`plot`: learning curves."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from pgpong.pictures.outputs import IMAGES, check_output
from pgpong.plumbing.agents import Where
from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.files import replacing
from pgpong.plumbing.folder import RunFolder
from pgpong.plumbing.history import ENOUGH_GAMES, History
from pgpong.plumbing.options import in_use

MOST_DOTS = 3000
LOG_FROM_STEPS = 3e6  # Past this, a linear axis would squash all the learning against its edge.


def played(folder: RunFolder, history: History) -> History:
    if not len(history):
        raise PgpongError(
            f"{folder.path} has not finished a game yet. Train it for a little longer."
        )
    return history


def plot(runs: Sequence[Where], out: Path) -> list[Path]:
    """Draw the runs, as one band where they differ only in their seed. Return their folders."""
    check_output(out, IMAGES)
    folders = [RunFolder.find(run) for run in runs] or [RunFolder.find(None)]
    alike: dict[str, dict[Path, History]] = {}
    for folder in folders:
        saved = folder.read()
        key = repr((in_use(saved["settings"]) | {"seed": 0}, saved.get("started_from")))
        alike.setdefault(key, {})[folder.path] = played(folder, History(saved["history"]))
    groups = {}
    for group in alike.values():
        paths = list(map(str, group))
        groups[paths[0] if len(paths) == 1 else _shared_start(paths) + "*"] = list(group.values())
    if len(groups) < len(alike):  # Their names have too little in common to tell them apart.
        groups = {", ".join(map(str, group)): list(group.values()) for group in alike.values()}
    save(score_figure(groups), out)
    return [folder.path for folder in folders]


def _shared_start(names: list[str]) -> str:
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in columns)


def score_figure(groups: Mapping[str, Sequence[History]], stacked: bool = False) -> Figure:
    figure = Figure((6, 7) if stacked else (10, 4.2), layout="constrained")
    by_steps, by_time = figure.subplots(*((2, 1) if stacked else (1, 2)), sharey=True)
    everything = [history for group in groups.values() for history in group]
    longest = max(history["seconds"][-1] for history in everything)
    unit, size = ("minutes", 60) if longest > 180 else ("seconds", 1)

    lines = []
    for index, group in enumerate(groups.values()):
        lines.append(_draw(by_steps, group, "steps", 1, f"C{index}", dots=len(everything) <= 6))
        _draw(by_time, group, "seconds", size, f"C{index}", dots=len(everything) <= 6)
    for axes, label in ((by_steps, "steps"), (by_time, unit)):
        axes.axhline(0, color="0.3", linewidth=1, linestyle="--")
        axes.set(ylim=(-22, 22), yticks=[-21, -14, -7, 0, 7, 14, 21])
        _finish(axes, label, max(history["steps"][-1] for history in everything))
    by_steps.text(
        0.99, 0.51, "beats the computer", color="0.3", ha="right", transform=by_steps.transAxes
    )
    by_steps.set_ylabel(f"score in training (mean of {ENOUGH_GAMES} games)")
    names = [name + f" ({len(group)} seeds)" * (len(group) > 1) for name, group in groups.items()]
    legend = figure.legend(
        lines,
        names,
        loc="outside lower center",
        ncols=1 + (max(map(len, names)) < 50),
        frameon=False,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)  # A $ in a folder's name is not TeX.
    return figure


def _draw(
    axes: Axes, group: Sequence[History], column: str, size: float, colour: str, dots: bool
) -> Line2D:
    xs = [history[column] / size for history in group]
    # The band ends with its shortest run, or the mean would jump each time that one drops out.
    end = min(x[-1] for x in xs)
    grid = np.geomspace(min(x[0] for x in xs), end, 600)
    means = []
    for x, history in zip(xs, group, strict=True):
        if dots:
            every = slice(None, None, 1 + len(x) // MOST_DOTS)
            axes.plot(
                x[every],
                history["score"][every],
                ".",
                color=colour,
                alpha=0.15,
                markersize=4,
                markeredgewidth=0,
            )
        mean = history.running_mean("score")
        means.append(np.interp(grid, x, mean))
        if x[-1] > end:
            axes.plot(x[x > end], mean[x > end], color=colour, linewidth=0.6)
    if len(group) > 1:
        axes.fill_between(
            grid, np.min(means, 0), np.max(means, 0), color=colour, alpha=0.15, linewidth=0
        )
    return axes.plot(grid, np.mean(means, 0), color=colour)[0]


def diagnostic_figure(history: History, column: str, label: str) -> Figure:
    figure = Figure((6, 2.8), layout="constrained")
    axes = figure.subplots()
    axes.plot(history["steps"], history.running_mean(column))
    axes.set(ylabel=label, ylim=(0, None))
    _finish(axes, "steps", history["steps"][-1])
    return figure


def _finish(axes: Axes, label: str, steps: float) -> None:
    if steps > LOG_FROM_STEPS:
        axes.set_xscale("log")
    else:
        axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep="") if label == "steps" else "{x:g}")
    axes.set_xlabel(label)
    axes.grid(alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)


def save(figure: Figure, out: Path) -> None:
    with replacing(out) as partial:
        figure.savefig(partial, format=out.suffix[1:].lower(), dpi=110)
