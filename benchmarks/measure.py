"""What the benchmarks share: running a command, weighing it, and telling if an agent wins."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

import pgpong
from pgpong.evaluation.intervals import interval

PGPONG = [sys.executable, "-m", "pgpong"]


def megabytes(process):
    """The resident memory of a process and its children. Shared pages count once for each."""
    with suppress(psutil.NoSuchProcess):
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]) / 1e6
    return 0


def timed(*words):
    """Run a command to its end. Return its seconds, its peak megabytes and its output."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, words)), stdout=output, stderr=subprocess.DEVNULL)
        while True:
            peak = max(peak, megabytes(process))
            with suppress(psutil.TimeoutExpired):
                code = process.wait(0.5)
                break
        seconds = time.perf_counter() - start
        if code:
            raise SystemExit(f"Failed: {' '.join(map(str, words))}")
        output.seek(0)
        return seconds, peak, output.read()


def passes(agent, goal=0, workers=None):
    """Whether the mean of 30 games is above `goal`. One clearly below is given up on sooner."""
    scores = []
    while len(scores) < 30:
        games = min(6 if scores else 2, 30 - len(scores))
        scores += pgpong.evaluate(agent, games=games, seed=len(scores), workers=workers).scores
        if interval(scores)[1] < goal or max(scores) < goal - 6:
            return False
    return sum(scores) / len(scores) > goal
