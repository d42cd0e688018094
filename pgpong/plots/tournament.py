"""`tournament --out`: who took the points from whom, beside the ratings."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from pgpong.evaluation.tournament import Tournament
from pgpong.plots.figures import Figure
from pgpong.system.output import printable

LONGEST_LABEL = 36
COLOURS = colormaps["RdBu"].with_extremes(bad="0.93")


def figure(tournament: Tournament) -> Figure:
    side = 1.6 + 0.55 * len(tournament.players)
    picture = Figure(figsize=(side + 5.5, side + 0.4), layout="constrained")
    left, right = picture.subplots(1, 2, sharey=True, width_ratios=[side, 3.5])
    _points(left, tournament)
    _ratings(right, tournament)
    picture.suptitle(f"Tournament on {tournament.variant}")
    return picture


def _points(axes: Axes, tournament: Tournament) -> None:
    ranking = tournament.ranking
    won = tournament.points[np.ix_(ranking, ranking)]
    played = np.ma.masked_equal(won + won.T, 0)
    shares = won / played
    axes.imshow(shares, cmap=COLOURS, vmin=0, vmax=1, aspect="auto")
    for row, column in zip(*played.nonzero(), strict=True):
        is_dark = abs(shares[row, column] - 0.5) > 0.3
        text = f"{won[row, column]}–{won[column, row]}"
        colour = "white" if is_dark else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, size=9)

    labels = tournament.labels
    rows = [f"{_short(labels[i])} ({place})" for place, i in enumerate(ranking, 1)]
    axes.set_yticks(range(len(ranking)), rows, parse_math=False)
    axes.set_xticks(range(len(ranking)), [f"({place + 1})" for place in range(len(ranking))])
    axes.set(title="Points won–lost by each row", xlabel="Opponent")


def _ratings(axes: Axes, tournament: Tournament) -> None:
    ranking, margins = tournament.ranking, tournament.margins
    axes.axvline(0, color="0.8", linewidth=1)
    axes.errorbar(
        tournament.ratings[ranking],
        range(len(ranking)),
        xerr=None if margins is None else margins[ranking],
        fmt="o",
        capsize=3,
    )
    beside = axes.secondary_yaxis("right")
    beside.set_yticks(range(len(ranking)), [tournament.rating_text(i) for i in ranking])
    beside.tick_params(length=0)
    axes.tick_params(left=False)
    title = "Rating" if margins is None else "Rating, with 95% interval"
    axes.set(title=title, xlabel="Elo")


def _short(label: str) -> str:
    """The end of a path says most."""
    label = printable(label)
    return label if len(label) <= LONGEST_LABEL else f"…{label[-LONGEST_LABEL:]}"
