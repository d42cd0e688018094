"""Seconds for each command and Python call, on each run that is given. Keep the machine idle."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from measure import PGPONG, timed

COMMANDS = [
    "train --out RUN --minutes 0.001",
    "plot RUN --out curves.png",
    "weights RUN --out weights.png",
    "eval RUN",
    "eval RUN pretrained",
    "report RUN",
    "record RUN --out game.mp4",
    "record RUN --out game.gif",
    "record RUN --saliency --out game.mp4",
    "record RUN --ages --out ages.mp4",
    "record RUN --games 5 --out games.npz",
    "train --imitate games.npz --steps 0 --out pupil",
    "record RUN --highlights --out best.mp4",
    "tournament RUN",
    "versus RUN pretrained",
    "versus RUN pretrained --out duel.mp4",
]
CALLS = [
    "train(out='RUN', minutes=0.001)",
    "load('RUN')",
    "plot('RUN').savefig('curves.png')",
    "weights('RUN').savefig('weights.png')",
    "show('RUN')",
    "evaluate('RUN')",
    "versus('RUN', 'pretrained')",
    "tournament('RUN')",
    "report('RUN')",
]


def show(name, *words):
    seconds, megabytes, _ = timed(*words)
    print(f"{seconds:7.1f} s {megabytes:5.0f} MB  {name}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", metavar="RUN", nargs="+", type=lambda name: Path(name).resolve())
    args, home = parser.parse_args(), Path.cwd()
    for run in args.runs:
        print(run.name)
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(run, Path(scratch, "RUN"))  # Some of the commands write to it.
            os.chdir(scratch)
            for command in COMMANDS:
                show(command, *PGPONG, *command.split())
            for call in CALLS:
                show(call, sys.executable, "-c", f"import pgpong; pgpong.{call}")
            os.chdir(home)


if __name__ == "__main__":
    main()
