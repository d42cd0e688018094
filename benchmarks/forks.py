"""Train on from a copy of RUN with one setting changed, and score it: RUN STEPS [SETTING=VALUE].

With no setting, it is the run as it would have gone on, to compare the others with.
"""

import sys
import tempfile
from ast import literal_eval
from pathlib import Path

from champion import FIRST_SEED, share
from strangers import Forecaster

import pgpong
from pgpong import checkpoint
from pgpong.storage.loading import load_checkpoint

GAMES = 60
POINTS = 200


def main(run, steps, *changes):
    saved = load_checkpoint(Path(run, "latest.pkl"))
    for change in changes:
        name, _, value = change.partition("=")
        saved["settings"][name] = literal_eval(value)
    with tempfile.TemporaryDirectory() as folder:
        fork = Path(folder, "latest.pkl")
        fork.write_bytes(checkpoint.to_bytes(saved))
        pgpong.train(out=folder, steps=steps, quiet=True)
        print(pgpong.evaluate(fork, games=GAMES, seed=FIRST_SEED))
        print(f"Against forecaster: {share(fork, Forecaster(), POINTS)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
