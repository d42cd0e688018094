"""Train, and print the memory of all the run's processes over each million steps."""

import argparse
import statistics
import time
from collections import defaultdict
from pathlib import Path

import psutil
from measure import PGPONG, megabytes


def steps_so_far(metrics):
    rows = metrics.read_text().splitlines()[1:-1] if metrics.exists() else []
    return int(rows[-1].split(",")[0]) if rows else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `train`.")
    parser.add_argument("--out", type=Path, default=Path("checkpoints/memory"))
    parser.add_argument("--steps", default="10M")
    args, flags = parser.parse_known_args()
    process = psutil.Popen([*PGPONG, "--out", args.out, "--steps", args.steps, *flags])
    samples = defaultdict(list)
    while process.poll() is None:
        samples[steps_so_far(args.out / "metrics.csv") // 1_000_000].append(megabytes(process))
        time.sleep(1)
    for million, sizes in samples.items():
        print(f"{million}M on: median {statistics.median(sizes):.0f} MB, peak {max(sizes):.0f} MB")


if __name__ == "__main__":
    main()
