"""The steps and seconds until `tutorial/pong_fast.py` first wins a game, on one core."""

import os
import subprocess
import sys
import time
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "tutorial"
MOST_STEPS = 300_000

for seed in sys.argv[1:] or range(100, 105):
    words = [sys.executable, "-c", f"import pong_fast; pong_fast.main({seed})"]
    options = {"cwd": TUTORIAL, "env": os.environ | {"OPENBLAS_NUM_THREADS": "1"}, "text": True}
    start = time.perf_counter()
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **options
    ) as run:
        for line in run.stdout:
            steps, score = (int(word.partition("=")[2]) for word in line.split())
            if score > 0 or steps > MOST_STEPS:
                print(
                    f"Seed {seed}: {line.strip()}, after {time.perf_counter() - start:.0f} s",
                    flush=True,
                )
                break
        run.kill()
