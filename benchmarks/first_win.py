"""The steps and seconds until `tutorial/pong_fast.py` first wins a game, on one core: [SEED...]."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TUTORIAL = Path(__file__).resolve().parents[1] / "tutorial"
MOST_STEPS = 300_000


def first_win(seed, folder):
    words = [sys.executable, "-c", f"import pong_fast; pong_fast.main({seed})"]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(TUTORIAL)}
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, cwd=folder, env=env, text=True) as run:
        for line in run.stdout:
            steps, score = (int(word.partition("=")[2]) for word in line.split())
            if score > 0 or steps > MOST_STEPS:
                seconds = time.perf_counter() - start
                print(f"Seed {seed}: {line.strip()}, after {seconds:.0f} s", flush=True)
                break
        run.kill()


for seed in sys.argv[1:] or range(100, 105):
    with tempfile.TemporaryDirectory() as folder:  # Empty, so that there is no run to resume.
        first_win(seed, folder)
