"""`plot`: learning curves."""

from collections.abc import Mapping, Sequence
from os.path import commonprefix

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullFormatter

from pgpong.options.checks import in_use
from pgpong.options.numbers import Where
from pgpong.plots.figures import Figure
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History
from pgpong.system.errors import PgpongError
from pgpong.system.output import printable

MOST_DOTS = 3000
LOG_FROM_STEPS = 3e6  # Past this, a linear axis would squash all the learning against its edge.


def played(folder: RunFolder, history: History) -> History:
    if not history.has_points:
        raise PgpongError(f"{folder.path} has no points to show yet. Train it for a little longer.")
    return history


def find_runs(names: Sequence[Where]) -> list[RunFolder]:
    """A sweep's folder stands for all of its trials."""
    runs: list[RunFolder] = []
    for name in names:
        trials = sorted(RunFolder(name).path.glob("*/seed-*/latest.pkl"))
        trials = trials or sorted(RunFolder(name).path.glob("seed-*/latest.pkl"))
        is_run = RunFolder(name).latest.exists()
        runs += map(RunFolder.find, trials if trials and not is_run else [name])
    return runs or [RunFolder.find(None)]


def runs_figure(runs: Sequence[RunFolder]) -> Figure:
    """Runs that differ only in their seed become one band. A copy is no new seed."""
    alike: list[tuple[object, dict[int, tuple[str, History]]]] = []
    for run in {run.path.resolve(): run for run in runs}.values():
        saved = run.read()
        seed = saved["settings"]["seed"]
        key = in_use(saved["settings"]) | {"seed": 0}, saved.get("started_from")
        if (group := next((g for k, g in alike if k == key and seed not in g), None)) is None:
            alike.append((key, group := {}))
        group[seed] = str(run.path), played(run, History(saved))
    names = [[name for name, _ in group.values()] for _, group in alike]
    labels = [commonprefix(paths) + "*" * (len(paths) > 1) for paths in names]  # noqa: RUF071
    if len(set(labels)) < len(labels):  # They have too little in common to tell them apart.
        labels = [", ".join(paths) for paths in names]
    histories = [[history for _, history in group.values()] for _, group in alike]
    return score_figure(dict(zip(labels, histories, strict=True)))


def score_figure(groups: Mapping[str, Sequence[History]], stacked: bool = False) -> Figure:
    figure = Figure((6, 7) if stacked else (10, 4.2), layout="constrained")
    by_steps, by_time = figure.subplots(*((2, 1) if stacked else (1, 2)), sharey=True)
    everything = [history for group in groups.values() for history in group]
    longest = max(history.points["seconds"][-1] for history in everything)
    unit, size = ("minutes", 60) if longest > 240 else ("seconds", 1)

    lines, dots = [], len(everything) <= 3
    for index, group in enumerate(groups.values()):
        lines.append(_draw(by_steps, group, "steps", 1, f"C{index}", dots))
        _draw(by_time, group, "seconds", size, f"C{index}", dots)
    for axes, label in ((by_steps, "steps"), (by_time, unit)):
        axes.axhline(0, color="0.3", linewidth=1, linestyle="--")
        axes.set(ylim=(-22, 22), yticks=[-21, -14, -7, 0, 7, 14, 21])
        _finish(axes, label, max(history.points["steps"][-1] for history in everything))
    by_steps.text(0.01, 0.51, "beats the computer", color="0.3", transform=by_steps.transAxes)
    by_steps.set_ylabel("training score, from recent points" + "\n(dots are whole games)" * dots)
    names = [printable(name) + f" ({len(g)} seeds)" * (len(g) > 1) for name, g in groups.items()]
    columns = max(1, min(3, 100 // (max(map(len, names)) + 8)))
    legend = figure.legend(lines, names, loc="outside lower center", ncols=columns, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)  # A $ in a folder's name is not TeX.
    return figure


def _draw(
    axes: Axes, group: Sequence[History], column: str, size: float, colour: str, dots: bool
) -> Line2D:
    xs = [np.maximum(history.points[column], 1e-3) / size for history in group]
    # The band ends with its shortest run, or the mean would jump each time that one drops out.
    end = min(x[-1] for x in xs)
    grid = np.geomspace(min(x[0] for x in xs), end, 600)
    curves = []
    for x, history in zip(xs, group, strict=True):
        if dots:
            games, every = history.games, slice(None, None, 1 + len(history.games) // MOST_DOTS)
            look = {"color": colour, "alpha": 0.25, "markersize": 4, "markeredgewidth": 0}
            axes.plot(games[column][every] / size, games["score"][every], ".", **look)  # type: ignore[arg-type]
        scores = history.scores()
        curves.append(np.interp(grid, x, scores))
        if x[-1] > end:
            axes.plot(x[x > end], scores[x > end], color=colour, linewidth=0.6)
    if len(group) > 1:
        axes.fill_between(
            grid, np.min(curves, 0), np.max(curves, 0), color=colour, alpha=0.15, linewidth=0
        )
    return axes.plot(grid, np.mean(curves, 0), color=colour)[0]


def diagnostic_figure(history: History, column: str) -> Figure:
    table = history.points if column in history.points.columns else history.games
    figure = Figure((6, 2.8), layout="constrained")
    axes = figure.subplots()
    window = np.ones(1 + len(table) // 50)
    smooth = np.convolve(table[column], window / len(window), "valid")
    axes.plot(table["steps"][len(window) - 1 :], smooth)
    axes.set(ylabel=column.replace("_", " "), ylim=(0, None))
    _finish(axes, "steps", table["steps"][-1])
    return figure


def _finish(axes: Axes, label: str, steps: float) -> None:
    if steps > LOG_FROM_STEPS:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep="") if label == "steps" else "{x:g}")
    axes.set_xlabel(label)
    axes.grid(alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)
