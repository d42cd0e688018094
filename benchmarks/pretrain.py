"""Ship a run of the default command: its best agent in half precision, and some snapshots."""

import shutil
import sys

import numpy as np

from pgpong import checkpoint
from pgpong.evaluation.agent import PRETRAINED
from pgpong.storage.checksum import with_checksum
from pgpong.storage.folder import RunFolder
from pgpong.storage.loading import load_checkpoint

LEVELS = (30_000, 1_000_000, 3_000_000, 10_000_000)  # With a fifth, the files would pass 10 MB.

if __name__ == "__main__":
    run = RunFolder.find(sys.argv[1])
    agent = load_checkpoint(run.best)
    agent["weights"] = {name: w.astype(np.float16) for name, w in agent["weights"].items()}
    (PRETRAINED / "best.pkl").write_bytes(with_checksum(checkpoint.to_bytes(agent)))
    shutil.rmtree(PRETRAINED / "snapshots")
    (PRETRAINED / "snapshots").mkdir()
    for steps in LEVELS:
        snapshot = next(file for file in run.snapshot_files() if int(file.stem) >= steps)
        shutil.copy(snapshot, PRETRAINED / "snapshots")
