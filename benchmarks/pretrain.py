"""Make the agent that ships: the mean of a default run's weights at 4, 5, 6, 7 and 8 million steps.

Late in a run the weights wander about a good place, and their mean is nearer to it.
"""

import shutil

import numpy as np

import pgpong
from pgpong import checkpoint
from pgpong.evaluation.agent import PRETRAINED
from pgpong.storage.checksum import with_checksum
from pgpong.storage.folder import RunFolder

SEED, MILLIONS, LEVELS = 100, range(4, 9), slice(1, 4)

if __name__ == "__main__":
    run, ages = RunFolder("checkpoints/pretrain"), []
    for million in MILLIONS:
        pgpong.train(out=run.path, seed=SEED, steps=f"{million}M", fresh=not ages)
        ages.append(run.read())
    agent = {key: ages[-1][key] for key in ("format", "steps", "settings")}
    agent["weights"] = {
        name: np.mean([age["weights"][name] for age in ages], axis=0).astype(np.float16)
        for name in ages[0]["weights"]
    }
    (PRETRAINED / "best.pkl").write_bytes(with_checksum(checkpoint.to_bytes(agent)))
    shutil.rmtree(PRETRAINED / "snapshots")
    (PRETRAINED / "snapshots").mkdir()
    for snapshot in run.snapshot_files()[LEVELS]:
        shutil.copy(snapshot, PRETRAINED / "snapshots")
