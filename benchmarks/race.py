"""Seconds until `fast` wins most of its last 100 points, beside 0.2.1. Keep the machine idle.

Install 0.2.1 (commit 5ad203d) in another environment, and give its Python.
"""

import argparse
import statistics
import sys
import tempfile

from measure import timed

# Both releases hand each batch through `loop.train`, so one script serves the two.
RACER = """
import collections, contextlib, sys, pgpong, pgpong.loop
points, real = collections.deque(maxlen=100), pgpong.loop.train

def train(run, *arguments):
    for batch in real(run, *arguments):
        yield batch
        points.extend(r for rollout in batch for r in rollout.rewards.tolist() if r)
        if len(points) == 100 and sum(points) > 0:
            print(run.steps)
            raise KeyboardInterrupt

pgpong.loop.train = train
with contextlib.suppress(ImportError):  # Only this process runs the loop, so workers need not know.
    import pgpong.system.patches
    pgpong.system.patches.refuse_any = lambda: None
with contextlib.suppress(KeyboardInterrupt):
    pgpong.train(out=sys.argv[1], seed=int(sys.argv[2]), quiet=True)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", metavar="PYTHON")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 105))
    args = parser.parse_args()
    times = {"now": [], "0.2.1": []}
    for seed in args.seeds:
        for name, python in zip(times, (sys.executable, args.old), strict=True):
            with tempfile.TemporaryDirectory() as folder:
                seconds, _, steps = timed(python, "-I", "-c", RACER, folder, seed)
            times[name].append(seconds)
            print(f"Seed {seed}, {name}: {seconds:.1f} s, {int(steps):,} steps", flush=True)
    now, old = map(statistics.median, times.values())
    print(f"Medians: {now:.1f} s against {old:.1f} s, {old / now:.1f} times sooner.")


if __name__ == "__main__":
    main()
