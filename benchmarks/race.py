"""Seconds until `fast` beats the computer, beside 0.2.1. Keep the machine idle while it trains.

Install 0.2.1 (commit 5ad203d) in another environment, and give its Python.
"""

import argparse
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import wins

# Both releases hand each batch through `loop.train`, so one script serves the two. It keeps the
# agent every 2 s, and goes on until 4 s after most of the last 100 points were won, or for 60 s.
RACER = """
import collections, contextlib, pathlib, pickle, sys, time
import pgpong, pgpong.checkpoint, pgpong.loop
folder, seed, start = pathlib.Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
points, real = collections.deque(maxlen=100), pgpong.loop.train

def train(run, *arguments):
    due, ahead = 4, float("inf")
    for batch in real(run, *arguments):
        yield batch
        seconds = time.time() - start
        points.extend(r for rollout in batch for r in rollout.rewards.tolist() if r)
        if len(points) == 100 and sum(points) > 0:
            ahead = min(ahead, seconds)
        if seconds >= due:
            due += 2
            agent = pickle.dumps(pgpong.checkpoint.for_playing(run))
            (folder / f"{seconds:04.1f}.pkl").write_bytes(agent)
            if seconds >= min(ahead + 4, 60):
                print(ahead)
                raise KeyboardInterrupt

pgpong.loop.train = train
with contextlib.suppress(ImportError):  # Only this process runs the loop, so workers need not know.
    import pgpong.system.patches
    pgpong.system.patches.refuse_any = lambda: None
with contextlib.suppress(KeyboardInterrupt):
    pgpong.train(out=folder / "run", seed=seed, quiet=True)
"""


def race(python, seed, folder):
    """Train, and return the seconds until most of the last 100 points in training were won."""
    folder.mkdir()
    words = [python, "-I", "-c", RACER, folder, str(seed), str(time.time())]
    return float(subprocess.run(words, capture_output=True, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", metavar="PYTHON")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 105))
    args = parser.parse_args()
    pythons = {"now": sys.executable, "0.2.1": args.old}
    with tempfile.TemporaryDirectory() as scratch:
        runs = {(n, seed): Path(scratch, f"{n}-{seed}") for seed in args.seeds for n in pythons}
        ahead = {(n, seed): race(pythons[n], seed, folder) for (n, seed), folder in runs.items()}
        print("Trained. Now scoring.", flush=True)
        scored = {
            key: next((float(f.stem) for f in sorted(folder.glob("*.pkl")) if wins(f)), math.inf)
            for key, folder in runs.items()
        }
    for title, seconds in {"A score above 0": scored, "Most points in training": ahead}.items():
        times = {name: [seconds[name, seed] for seed in args.seeds] for name in pythons}
        now, old = map(statistics.median, times.values())
        print(f"{title}: {now:.1f} s against {old:.1f} s, {old / now:.1f} times sooner")
        for name, each in times.items():
            print(f"  {name}: {', '.join(f'{t:.1f}' for t in each)}")


if __name__ == "__main__":
    main()
