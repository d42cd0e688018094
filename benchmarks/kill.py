"""Kill one run at 100 random moments, and compare it with a run that was left alone.

The run is small and saves after every update, so that many kills land in the middle of a save.
"""

import pickle
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pgpong

KILLS = int(sys.argv[1]) if len(sys.argv) > 1 else 100
SETTINGS = {"games": 2, "rollout": 32, "hidden": 16}
TRAINER = f"""
import sys, pgpong
from pgpong.training import trainer
trainer.SAVE_SECONDS = trainer.FIRST_SAVE_SECONDS = 0
pgpong.train(out=sys.argv[1], workers=int(sys.argv[2]), quiet=True, **{SETTINGS})
"""


def steps(run):
    return pgpong.load(run / "latest.pkl").steps if (run / "latest.pkl").exists() else 0


def outcome(run):
    weights = pickle.loads((run / "latest.pkl").read_bytes())["weights"]
    rows = [line.split(",") for line in (run / "metrics.csv").read_text().splitlines()]
    return [w.tobytes() for w in weights.values()], [(row[0], row[2]) for row in rows]


def main():
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        killed, whole, mid_save = Path(folder, "killed"), Path(folder, "whole"), 0
        for _ in range(KILLS):
            before, started = steps(killed), time.time()
            process = subprocess.Popen(
                [sys.executable, "-c", TRAINER, killed, str(random.randrange(3))]
            )
            if random.random() < 0.8:  # The rest are killed while starting up.
                while steps(killed) == before:
                    assert process.poll() is None, "the run would not resume"
                    time.sleep(0.1)
            time.sleep(random.uniform(0, 0.3))
            process.kill()
            process.wait()
            assert steps(killed) >= before
            mid_save += any(path.stat().st_mtime > started for path in killed.glob(".*partial"))
        total = steps(killed) + 1
        for run in (killed, whole):
            pgpong.train(out=run, steps=total, workers=0, quiet=True, **SETTINGS)
        assert outcome(killed) == outcome(whole), "the runs differ"
        assert not list(killed.glob("metrics-edited*"))
        print(f"{KILLS} kills, {mid_save} of them in a save. After {steps(killed):,} steps and")
        print(f"{len(outcome(killed)[1]) - 1} games, weights and scores equal the unbroken run's.")


if __name__ == "__main__":
    main()
