"""Ship a run of the default command: its best agent in half precision, and some snapshots."""

import shutil
import sys

import numpy as np

from pgpong import checkpoint
from pgpong.evaluation.agent import PRETRAINED
from pgpong.storage.checksum import with_checksum
from pgpong.storage.folder import RunFolder
from pgpong.storage.loading import load_checkpoint

# 30k, 1M, 3M and 10M steps. Before duels begin, an older agent is no harder to play against.
# With a fifth level, the files would pass 10 MB.
LEVELS = (1, 4, 5, 6)

if __name__ == "__main__":
    run = RunFolder.find(sys.argv[1])
    agent = load_checkpoint(run.best)
    agent["weights"] = {name: w.astype(np.float16) for name, w in agent["weights"].items()}
    (PRETRAINED / "best.pkl").write_bytes(with_checksum(checkpoint.to_bytes(agent)))
    shutil.rmtree(PRETRAINED / "snapshots")
    (PRETRAINED / "snapshots").mkdir()
    for number, snapshot in enumerate(run.snapshot_files()):
        if number in LEVELS and int(snapshot.stem) < agent["steps"] / 2:
            shutil.copy(snapshot, PRETRAINED / "snapshots")
