"""From `classic` to `fast`, one idea at a time. Run it again to resume."""

from dataclasses import asdict

import pgpong
from pgpong.settings import RECIPES

# Each rung turns on the settings that are off here.
IDEAS = {
    "split": {"split": False},
    "pools": {"pools": (1,)},
    "critic": {"critic": 0, "lam": 1},
    "passes and clip": {"passes": 1, "clip": 0},
    "falling rate": {"rate_halves": 0},
}


def rungs():
    settings = {name: value for off in IDEAS.values() for name, value in off.items()}
    yield "0 classic", {"recipe": "classic"}
    yield "1 small batches", settings
    for number, (idea, off) in enumerate(IDEAS.items(), 2):
        settings = settings | {name: asdict(RECIPES["fast"])[name] for name in off}
        yield f"{number} {idea}", settings
    yield "fast with weight decay", {"weight_decay": 0.01}


if __name__ == "__main__":
    pgpong.sweep(dict(rungs()), seed=20, steps=200_000, games=10, out="checkpoints/ladder")
