"""From `classic` to `pong_fast.py`, an idea at a time: [WORKERS]. It resumes, then draws the chart.

The first rungs show early. The last ones refine an agent that already wins, and so need longer.
"""

import csv
import statistics
import sys
from collections import defaultdict

from footage import BLUE, GREY, key, new_figure, save, square

import pgpong

SEEDS, GAMES = 5, 6
AGES = [(100_000, 100, slice(0, 5)), (300_000, 120, slice(4, 7))]  # Steps, first seed and rungs.
BEYOND = {"rate_halves": 0, "mirror": False, "average": 0, "self_play": 0}  # On no rung.
IDEAS = {  # The settings that turn each idea off.
    "places": {"split": False, "pools": (1,)},
    "offsets": {"offsets": ()},
    "a critic": {"critic": 0, "lam": 1},
    "passes, clipped": {"passes": 1, "clip": 0},
    "STAY": {"moves": ("up", "down")},
}


def rungs():
    yield "0 classic", {"recipe": "classic"}
    for rung, idea in enumerate(["small batches", *IDEAS]):
        settings = dict(BEYOND)
        for still_to_come in list(IDEAS.values())[rung:]:
            settings |= still_to_come
        yield f"{rung + 1} {idea}", settings


def read_scores(folder):
    scores = defaultdict(list)
    with (folder / "results.csv").open(encoding="utf-8-sig") as sheet:
        for row in csv.DictReader(sheet):
            scores[row["variant"]].append(float(row["score"]))
    return scores


def draw(ages):
    """`ages` gives, for each number of steps, each rung's scores."""
    figure = new_figure(5.6)
    panels = figure.subplots(len(ages), height_ratios=[len(scores) for scores in ages.values()])
    for axes, (steps, scores) in zip(panels, ages.items(), strict=True):
        for name, seeds in scores.items():
            mean = statistics.fmean(seeds)
            axes.barh(name, mean + 21, left=-21, height=0.6, color="#bcd0e6")
            axes.plot(seeds, [name] * len(seeds), "o", color=BLUE, markersize=4, clip_on=False)
            axes.text(25, name, f"{mean:+.1f}", ha="right", va="center")
        axes.axvline(0, color=GREY, linewidth=1, linestyle="--")
        axes.set(xlim=(-21, 21), xticks=range(-21, 22, 7))
        axes.set_title(f"After {steps:,} steps", loc="left", weight="bold")
        axes.invert_yaxis()
    axes.set_xlabel("Score: points won minus points lost, in a game")
    marks = {"one seed": {"marker": "o", "color": BLUE, "markersize": 4, "linestyle": ""}}
    marks["their mean"] = square("#bcd0e6")
    key(figure, marks | {"level with the computer": {"color": GREY, "linestyle": "--"}})
    save(figure, "ladder.png")


if __name__ == "__main__":
    plan = {"seeds": SEEDS, "games": GAMES, "workers": sys.argv[1] if sys.argv[1:] else None}
    ages = {}
    for steps, seed, which in AGES:
        variants, out = dict(list(rungs())[which]), f"checkpoints/ladder-{steps // 1000}k"
        ages[steps] = read_scores(pgpong.sweep(variants, out=out, seed=seed, steps=steps, **plan))
    draw(ages)
