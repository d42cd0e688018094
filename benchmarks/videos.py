"""Time the videos and the report beside an older release, then check memory and the windows.

OLD_PYTHON is the Python of an environment that has that release. Both releases use its pretrained
agent, and a run that it trains. Keep the machine idle; this takes about four minutes.
"""

import argparse
import os
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import av
from measure import PGPONG, timed

import pgpong
from pgpong.evaluation.variant import Variant

COMMANDS = {
    "A whole game": "record AGENT --out video.mp4",
    "With saliency": "record AGENT --saliency --out video.mp4",
    "A duel": "versus AGENT run --out video.mp4",
    "report": "report run",
}
LENGTHS = (10, 120)  # Seconds of video, for the memory.
WINDOW_SECONDS = 3


def compare(old, agent):
    """Two releases' duels may differ in length, so videos are compared frame for frame."""
    print(f"{'':16}{'old':>22}{'new':>22}  faster by")
    for name, command in COMMANDS.items():
        words = [agent if word == "AGENT" else word for word in command.split()]
        cells, costs = "", []
        for program in (old, PGPONG):
            seconds, _, _ = timed(*program, *words)
            frames = count_frames("video.mp4") if "video.mp4" in words else None
            costs.append(seconds / (frames or 1))
            cell = f"{seconds:.1f} s, {frames:,} frames" if frames else f"{seconds:.1f} s"
            cells += f"{cell:>22}"
        print(f"{name:16}{cells}  {costs[0] / costs[1]:.2f}×", flush=True)


def count_frames(file):
    with av.open(file) as video:
        return video.streams.video[0].frames


def weigh(agent):
    for out in ("video.mp4", "video.gif"):
        for seconds in LENGTHS:
            _, megabytes, _ = timed(*PGPONG, "record", agent, "--seconds", seconds, "--out", out)
            print(f"{megabytes:.0f} MB for {seconds} s of {out}", flush=True)


def pace_windows(agent):
    """With no screen, at the largest scale. The limit is what they reach if they never wait."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    from pgpong.windows import versus, watch, window

    variant, show = Variant.of(agent), window.Window.show
    times = []

    def timed_show(self, canvas):
        if self._surface.get_width() < 1920:
            self._surface = window.pygame.display.set_mode((1920, 1500))
        times.append(time.perf_counter())
        if times[-1] - times[0] > WINDOW_SECONDS:
            raise window.ClosedError
        return show(self, canvas)

    window.Window.show = timed_show
    versus.COUNT_DOWN = 0
    windows = {
        "watch --saliency": lambda: watch.watch(agent, 0, variant, True, None),
        "versus": lambda: versus.versus([agent], 1, 0, variant),
    }
    for name, play in windows.items():
        rates = []
        for window.RATE in (60, 1e9):
            times.clear()
            play()
            rates.append((len(times) - 1) / (times[-1] - times[0]))
        print(f"{name}: {rates[0]:.1f} frames a second, and a limit of {rates[1]:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old_python", metavar="OLD_PYTHON", type=lambda name: Path(name).absolute())
    python = [parser.parse_args().old_python, "-I"]  # Or PYTHONPATH could give it this release.
    old = [*python, "-m", "pgpong"]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        package = timed(*python, "-c", "import pgpong; print(pgpong.__path__[0])")[2].strip()
        agent = Path(package, "pretrained/best.pkl")
        timed(*old, "train", "--steps", "300k", "--out", "run")
        compare(old, agent)
        weigh(agent)
        pace_windows(pgpong.load(agent))


if __name__ == "__main__":
    main()
