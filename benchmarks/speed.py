"""Every speed in one run, against the bare emulator. Keep the machine otherwise idle."""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from measure import PGPONG, timed

import pgpong
from pgpong import play
from pgpong.atari import emulator
from pgpong.system.workers import core_count
from pgpong.training import rollouts, trainer

HERE = Path(__file__).parent
CORES = core_count()
RUNS = {
    "fast": ["--steps", "200k"],
    "fast, with duels": ["--steps", "200k", "--self-play-after", "0"],
    "classic": ["--steps", "60k", "--recipe", "classic"],
    "dqn": ["--steps", "60k", "--recipe", "dqn"],
    "conv": ["--steps", "40k", "--network", "conv"],
}
TUTORIAL = """
import sys, time, pong_2016
start, learn, steps = time.perf_counter(), pong_2016.learn, 0

def learn_once(model, mean_square, games):
    learn(model, mean_square, games)
    sys.exit(print(sum(len(game[2]) for game in games) / (time.perf_counter() - start)))

pong_2016.learn = learn_once
pong_2016.main()
"""
BARE = """
import random, time
from ale_py import ALEInterface, roms
ale = ALEInterface()
ale.setInt("frame_skip", 4)
ale.loadROM(str(roms.get_rom_path("pong")))
moves = random.choices([3, 4], k=10_000)
start = time.perf_counter()
for move in moves:
    if ale.act(move) and ale.game_over():
        ale.reset_game()
print(len(moves) / (time.perf_counter() - start))
"""


def bare_rate():
    """Random moves on every core at once, with no screen read and no start-up counted."""
    with ThreadPoolExecutor(CORES) as pool:
        return sum(pool.map(lambda _: float(timed(sys.executable, "-c", BARE)[2]), range(CORES)))


def split(run):
    """Microseconds per step in each part, as a new run trains in this one process."""
    spent = Counter()

    def clocked(owner, name, part):
        real = getattr(owner, name)

        def wrapper(*args):
            start = time.perf_counter()
            result = real(*args)
            spent[part] += time.perf_counter() - start
            return result

        return patch.object(owner, name, wrapper)

    with (
        clocked(emulator.Pong, "step", "emulator"),
        clocked(play.Actor, "encode", "inputs"),
        clocked(play, "play", "play"),
        clocked(rollouts.Collector, "play_batch", "batch"),
        clocked(trainer.Trainer, "_learn", "all"),
    ):
        pgpong.train(out=run, steps=20_000, workers=0, quiet=True)
    steps = pgpong.load(run / "latest.pkl").steps
    spent["acting"] = spent["play"] - spent["emulator"] - spent["inputs"]
    spent["learning"] = spent["all"] - spent["batch"]
    return {
        part: 1e6 * spent[part] / steps for part in ("emulator", "inputs", "acting", "learning")
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON", help="a Python that has the `peer` extra")
    peer = parser.parse_args().peer

    results, bares = {}, [bare_rate()]
    with tempfile.TemporaryDirectory() as folder:
        for name, flags in RUNS.items():
            run = Path(folder, name)
            seconds, peak, _ = timed(*PGPONG, *flags, "--out", run)
            results[name] = pgpong.load(run / "latest.pkl").steps / seconds, peak
            bares.append(bare_rate())
        parts = split(Path(folder, "early"))
        tutorial = str(HERE.parent / "tutorial")
        script = f"import os, sys; os.chdir({folder!r}); sys.path.append({tutorial!r})"
        _, peak, output = timed(sys.executable, "-c", script + TUTORIAL)
        results["pong_2016.py"] = float(output.splitlines()[-1]), peak
    seconds, peak, output = timed(*PGPONG, "eval", "pretrained", "--json", "--games", 16)
    results["eval"] = json.loads(output)["steps"] / seconds, peak
    if peer:
        _, peak, output = timed(peer, HERE / "peer_sb3.py", "--minutes", 0.5)
        results["Stable-Baselines3 PPO"] = json.loads(output.splitlines()[-1])["steps_per_s"], peak

    bare, dense = sum(bares) / len(bares), results["pong_2016.py"][0]
    spread = f"{min(bares):,.0f} to {max(bares):,.0f}"
    print(f"Bare emulator on {CORES} cores: {bare:,.0f} steps/s ({spread})\n")
    print("| | Steps/s | Share of bare | Times pong_2016.py | Peak MB |\n|---|--:|--:|--:|--:|")
    for name, (rate, peak) in results.items():
        print(f"| {name} | {rate:,.0f} | {rate / bare:.0%} | {rate / dense:.2f} | {peak:.0f} |")

    total = 1e6 * CORES / results["fast"][0]
    parts["waiting, start-up and saving"] = total - sum(parts.values())
    print("\nA step of fast, in microseconds of one core:")
    print(", ".join(f"{part} {micros:.0f}" for part, micros in parts.items()))
    limits = 8e6 / total, 1e6 / parts["learning"]
    print(
        "Projection for 8 cores: the lesser of {:,.0f} (cores) and {:,.0f} (learner).".format(
            *limits
        )
    )


if __name__ == "__main__":
    main()
