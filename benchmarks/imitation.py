"""Copying a good teacher and a clumsy one, and then learning by play. Run it again to resume."""

import sys
import time
from collections import deque
from pathlib import Path

import pgpong
from pgpong.atari.emulator import Pong
from pgpong.evaluation.matches import Match
from pgpong.evaluation.recording import record_games, recording
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History

OUT, SEEDS, ENV = Path("checkpoints/imitation"), (100, 101, 102), "ALE/Pong-v5"
WORKERS = sys.argv[1] if len(sys.argv) > 1 else None
FIVE_MINUTES = 5 * 60 * 15  # In steps.


class Late:
    """The pretrained agent, with moves that arrive three steps, 200 ms, late."""

    def __init__(self):
        self.agent = pgpong.load()

    def reset(self):
        self.agent.reset()
        self.moves = deque([0] * 3)

    def act(self, frame):
        self.moves.append(self.agent.act(frame))
        return self.moves.popleft()


def record_late(out):
    game = Pong(ENV)
    with recording(out, ENV) as recorder:
        for seed in range(1000):
            for reward in Match(game, Late(), seed, lambda action: recorder.note(game, action)):
                recorder.reward(game, reward)
                if len(recorder.steps) == FIVE_MINUTES:
                    return


def score(agent):
    return f"{pgpong.evaluate(agent, workers=WORKERS).as_dict()['mean']:+.1f}"


def steps_to_win(out, **flags):
    def stop_when_ahead(progress):
        if progress.history.beats_computer() is not None:
            progress.stop()

    pgpong.train(out=out, on_batch=stop_when_ahead, workers=WORKERS, quiet=True, **flags)
    history = History(RunFolder(out).read())
    return f"{history.points['steps'][history.beats_computer()]:,.0f}"


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    good, clumsy = OUT / "good.npz", OUT / "clumsy.npz"
    if not good.exists():
        record_games(pgpong.load(), range(1000, 1005), ENV, good)
    if not clumsy.exists():
        record_late(clumsy)
    print(f"The clumsy teacher scores {score(Late())}")
    for seed in SEEDS:
        start = time.perf_counter()
        flags = {"out": OUT / f"good-{seed}", "seed": seed, "quiet": True}
        run = pgpong.train(imitate=good, steps=0, workers=0, fresh=True, **flags)
        print(
            f"Seed {seed}: copied in {time.perf_counter() - start:.1f} s; scores {score(run)}",
            end="",
        )
        for steps in (10_000, 30_000, 100_000) if seed == SEEDS[0] else ():
            pgpong.train(steps=steps, workers=WORKERS, **flags)
            print(f", {score(run / 'latest.pkl')} at {steps:,}", end="", flush=True)
        taught = steps_to_win(OUT / f"clumsy-{seed}", imitate=clumsy, seed=seed)
        alone = steps_to_win(OUT / f"scratch-{seed}", seed=seed)
        print(
            f"\n  Ahead at {taught} steps after the clumsy teacher, {alone} from scratch",
            flush=True,
        )


if __name__ == "__main__":
    main()
