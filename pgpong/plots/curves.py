"""`plot`: learning curves, of the score against the computer and of the rating from duels."""

from collections.abc import Mapping, Sequence
from os.path import commonprefix

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullFormatter

from pgpong.options.checks import in_use
from pgpong.options.numbers import Where
from pgpong.plots.figures import Figure
from pgpong.plots.measures import MEASURES, Curve, played
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History, Table
from pgpong.system.output import printable

MOST_DOTS = 3000
RATING_NOISE = 50  # The axis spans at least this each way, or luck would look like progress.
LOG_FROM_STEPS = 3e6  # Past this, a linear axis would squash all the learning against its edge.

type Groups = Mapping[str, Sequence[History]]  # Each is a run, or several seeds of one.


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
    labels = [_pattern(paths) for paths in names]
    if len(set(labels)) < len(labels):  # They have too little in common to tell them apart.
        labels = [", ".join(paths) for paths in names]
    histories = [[history for _, history in group.values()] for _, group in alike]
    return score_figure(dict(zip(labels, histories, strict=True)))


def _pattern(paths: list[str]) -> str:
    return paths[0] if len(paths) == 1 else commonprefix(paths) + "*"  # noqa: RUF071


def score_figure(groups: Groups) -> Figure:
    """A row for each measure that any run has: against steps, and against time."""
    histories = [history for group in groups.values() for history in group]
    rows = [name for name, measure in MEASURES.items() if any(map(measure, histories))]
    tables = [table for h in histories for table in (h.points, h.duels) if len(table)]
    steps = max(table["steps"][-1] for table in tables)
    seconds = max(table["seconds"][-1] for table in tables)
    unit, size = ("minutes", 60) if seconds > 240 else ("seconds", 1)

    figure = Figure((10, 1 + 3.2 * len(rows)), layout="constrained")
    grid = figure.subplots(len(rows), 2, sharex="col", sharey="row", squeeze=False)
    for name, (by_steps, by_time) in zip(rows, grid, strict=True):
        _draw_measure(by_steps, name, groups, "steps", 1)
        _draw_measure(by_time, name, groups, "seconds", size)
        by_time.set_ylabel("")
    for by_steps, by_time in grid:
        _finish(by_steps, "steps", steps)
        _finish(by_time, unit, steps)
    _add_legend(figure, groups)
    return figure


def age_figure(history: History, name: str) -> Figure:
    """One of the `MEASURES` of one run, against steps."""
    figure = Figure((5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    _draw_measure(axes, name, {"": [history]}, "steps", 1)
    _finish(axes, "steps", axes.dataLim.x1)
    return figure


def diagnostic_figure(table: Table, column: str) -> Figure:
    figure = Figure((5.5, 2.4))
    axes = figure.add_axes((0.13, 0.2, 0.83, 0.76))  # A layout would take as long as the drawing.
    window = np.ones(1 + len(table) // 50)
    smooth = np.convolve(table[column], window / len(window), "valid")
    axes.plot(table["steps"][len(window) - 1 :], smooth)
    axes.set_ylim(bottom=0)
    _finish(axes, "steps", table["steps"][-1])
    return figure


def _draw_measure(axes: Axes, name: str, groups: Groups, column: str, size: float) -> None:
    dots = name == "score" and sum(map(len, groups.values())) <= 3
    for index, group in enumerate(groups.values()):
        for history in group if dots else ():
            _draw_games(axes, history.games, column, size, f"C{index}")
        if curves := [curve for curve in map(MEASURES[name], group) if curve]:
            _draw_band(axes, curves, column, size, f"C{index}")
    axes.axhline(0, color="0.3", linewidth=1, linestyle="--")
    if name == "rating":
        axes.update_datalim([(0, -RATING_NOISE), (0, RATING_NOISE)], updatex=False)
        axes.autoscale_view()
        axes.set_ylabel("rating, from duels (Elo)\n0 is its first rival; 400 wins 10 to 1")
        return
    axes.set(ylim=(-22, 22), yticks=[-21, -14, -7, 0, 7, 14, 21])
    axes.text(0.99, 0.51, "↑ beats the computer", color="0.3", ha="right", transform=axes.transAxes)
    note = "\n(dots are whole games)" if dots else ""
    axes.set_ylabel("training score, from recent points" + note)


def _draw_games(axes: Axes, games: Table, column: str, size: float, colour: str) -> None:
    every = slice(None, None, 1 + len(games) // MOST_DOTS)
    x, y = games[column][every] / size, games["score"][every]
    axes.plot(x, y, ".", color=colour, alpha=0.25, markersize=4, markeredgewidth=0)


def _draw_band(axes: Axes, curves: list[Curve], column: str, size: float, colour: str) -> None:
    xs = [np.maximum(curve.table[column], 1e-3) / size for curve in curves]
    # The band ends with its shortest run, or the mean would jump each time that one drops out.
    end = min(x[-1] for x in xs)
    grid = np.geomspace(min(x[0] for x in xs), end, 600)
    lines = []
    for x, curve in zip(xs, curves, strict=True):
        lines.append(np.interp(grid, x, curve.values))
        if x[-1] > end:
            axes.plot(x[x > end], curve.values[x > end], color=colour, linewidth=0.6)
    if len(curves) > 1:
        lowest, highest = np.min(lines, axis=0), np.max(lines, axis=0)
        axes.fill_between(grid, lowest, highest, color=colour, alpha=0.15, linewidth=0)
    axes.plot(grid, np.mean(lines, axis=0), color=colour)


def _add_legend(figure: Figure, groups: Groups) -> None:
    names = [
        printable(name if len(group) == 1 else f"{name} ({len(group)} seeds)")
        for name, group in groups.items()
    ]
    lines = [Line2D([], [], color=f"C{index}") for index in range(len(groups))]
    columns = max(1, min(3, 100 // (max(map(len, names)) + 8)))
    legend = figure.legend(lines, names, loc="outside lower center", ncols=columns, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)  # A $ in a folder's name is not TeX.


def _finish(axes: Axes, label: str, steps: float) -> None:
    if steps > LOG_FROM_STEPS:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep="") if label == "steps" else "{x:g}")
    axes.set_xlabel(label)
    axes.tick_params(labelbottom=True)
    axes.grid(alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)
