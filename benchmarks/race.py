"""Seconds of training until the agent's score passes a goal. Keep the machine idle while it trains.

It keeps the agent every few seconds, and scores those afterwards, youngest first.
"""

import argparse
import math
import statistics
import tempfile
import time

from measure import passes

import pgpong


def train(seed, env, limit, every):
    """Return the agents, by the seconds since `train` was called."""
    agents, start = {}, time.perf_counter()

    def keep(progress):
        seconds = time.perf_counter() - start
        if seconds >= every * (len(agents) + 1):
            agents[seconds] = progress.agent
        if seconds >= limit:
            progress.stop()

    with tempfile.TemporaryDirectory() as folder:
        pgpong.train(out=folder, seed=seed, env=env, on_batch=keep, quiet=True)
    return agents


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(200, 205))
    parser.add_argument("--env", default="ALE/Pong-v5")
    parser.add_argument("--goal", type=float, default=0)
    parser.add_argument("--limit", type=float, default=60, help="seconds")
    parser.add_argument("--every", type=float, default=5, help="seconds")
    args = parser.parse_args()
    runs = {seed: train(seed, args.env, args.limit, args.every) for seed in args.seeds}
    print("Trained. Now scoring.", flush=True)
    times = []
    for seed, agents in runs.items():
        good = (seconds for seconds, agent in agents.items() if passes(agent, args.goal))
        times.append(next(good, math.inf))
        print(f"Seed {seed}: {times[-1]:.0f} s", flush=True)
    print(f"Median: {statistics.median(times):.0f} s")


if __name__ == "__main__":
    main()
