"""From `classic` to `fast`, an idea at a time; then `fast` without each late one. It resumes."""

import csv
import statistics
import sys
from collections import defaultdict

from matplotlib.figure import Figure

import pgpong

STEPS, FIRST_SEED, SEEDS, GAMES = 100_000, 100, 5, 6
LATER_STEPS, LATER_SEED = 300_000, 120
IDEAS = {  # The settings that turn each idea off.
    "pools": {"split": False, "pools": (1,)},
    "offsets": {"offsets": ()},
    "a critic": {"critic": 0, "lam": 1},
    "passes, clipped": {"passes": 1, "clip": 0},
    "a falling rate": {"rate_halves": 0},
    "STAY": {"moves": ("up", "down")},
    "the last move": {"last_move": False},
    "the mirror": {"mirror": False},
}


def rungs():
    yield "0 classic", {"recipe": "classic"}
    for rung, idea in enumerate(["small batches", *IDEAS]):
        to_come = list(IDEAS.values())[rung:]
        yield f"{rung + 1} {idea}", {name: value for off in to_come for name, value in off.items()}


def left_out():
    late = dict(list(IDEAS.items())[3:])
    yield "fast", {}
    yield from ((f"without {idea}", off) for idea, off in late.items())
    yield "without all five", {name: value for off in late.values() for name, value in off.items()}


def draw(folder):
    scores = defaultdict(list)
    with (folder / "results.csv").open(encoding="utf-8-sig") as sheet:
        for row in csv.DictReader(sheet):
            scores[row["variant"]].append(float(row["score"]))
    figure = Figure((7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, seeds in scores.items():
        axes.barh(name, statistics.fmean(seeds) + 21, left=-21, height=0.6, alpha=0.3, color="C0")
        axes.plot(seeds, [name] * len(seeds), "o", color="C0", markersize=4)
    axes.axvline(0, color="0.3", linewidth=1, linestyle="--")
    axes.set(xlim=(-21, 21), xticks=range(-21, 22, 7))
    axes.set_xlabel(f"score after {STEPS:,} steps (a dot for each seed)")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(folder / "ladder.png", dpi=110)
    print(f"Wrote {folder / 'ladder.png'}")


if __name__ == "__main__":
    workers = sys.argv[1] if len(sys.argv) > 1 else None
    plan = {"seed": FIRST_SEED, "seeds": SEEDS, "steps": STEPS, "games": GAMES, "workers": workers}
    draw(pgpong.sweep(dict(rungs()), out="checkpoints/ladder", **plan))
    plan |= {"seed": LATER_SEED, "steps": LATER_STEPS}
    pgpong.sweep(dict(left_out()), out="checkpoints/left-out", **plan)
