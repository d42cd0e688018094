"""Copying a teacher, then learning by play. Start it on an idle machine. It can be resumed."""

import statistics
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import PGPONG, passes, timed
from teachers import TEACHERS

import pgpong

OUT, SEEDS, EVERY = Path("checkpoints/imitation"), range(110, 120), 10_000
# A gentle rate, and the weights as they are.
PLAIN = {"average": 0, "rate_halves": 50_000, "last_move": True}


def train(teacher, seed, steps):
    """Return the newest agent of a run that has at least these steps."""
    imitate, out = teacher and OUT / f"{teacher}.npz", OUT / f"{teacher or 'scratch'}-{seed}"
    pgpong.train(out=out, imitate=imitate, seed=seed, steps=steps, workers=0, quiet=True, **PLAIN)
    return pgpong.load(out / "latest.pkl")


def seconds_to_copy(seed):
    flags = ["--seed", seed, "--steps", 0, "--fresh", "--out", OUT / f"good-{seed}"]
    return timed(*PGPONG, "--imitate", OUT / "good.npz", *flags)[0]


def scores_after_copying(seed):
    agents = {steps: train("good", seed, steps) for steps in (0, 10_000, 30_000, 100_000)}
    return {n: pgpong.evaluate(agent, workers=0).as_dict()["mean"] for n, agent in agents.items()}


def steps_to_pass_0(teacher, seed):
    agent = train(teacher, seed, 0)
    while not passes(agent, workers=0):
        agent = train(teacher, seed, (agent.steps // EVERY + 1) * EVERY)
    return agent.steps // EVERY * EVERY


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    for name, record in TEACHERS.items():
        if not (OUT / f"{name}.npz").exists():
            record(OUT / f"{name}.npz")
    print("Seconds to copy the good teacher:", *(f"{seconds_to_copy(s):.1f}" for s in SEEDS[:3]))
    with ProcessPoolExecutor() as pool:
        copies = pool.map(scores_after_copying, SEEDS[:3])
        pupils = {
            teacher: pool.map(steps_to_pass_0, [teacher] * len(SEEDS), SEEDS)
            for teacher in ("practised", "unpractised", None)
        }
        for seed, scores in zip(SEEDS, copies, strict=False):
            print(f"Seed {seed} after the good teacher, by steps: {scores}", flush=True)
        for teacher, results in pupils.items():
            steps = list(results)
            print(f"Passes 0, {teacher or 'from scratch'}: {steps}", end="; ")
            print(f"median {statistics.median(steps):,.0f}", flush=True)


if __name__ == "__main__":
    main()
