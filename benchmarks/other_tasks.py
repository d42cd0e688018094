"""How soon tutorial/any_game.py solves CartPole and Acrobot, and chapter 12's picture of that."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

ROOT = Path(__file__).parents[1]
GOALS = {"CartPole-v1": 475, "Acrobot-v1": -100}  # The thresholds that Gymnasium gives them.
SEEDS = range(200, 205)  # The program's settings were chosen on seeds 1000 to 1012.
STEPS = 40_000
WINDOW = 20  # Episodes in a mean.


def learning_curve(env, seed):
    """The steps at which each episode ended, and the mean of the last WINDOW scores then."""
    command = [sys.executable, ROOT / "tutorial/any_game.py", env, f"--seed={seed}"]
    episodes = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        for line in program.stdout:
            steps, score = (float(word.partition("=")[2]) for word in line.split()[:2])
            if steps > STEPS:
                break
            episodes.append((steps, score))
        program.kill()
    steps, scores = np.array(episodes).T
    return steps[WINDOW - 1 :], np.convolve(scores, np.ones(WINDOW), "valid") / WINDOW


def main():
    figure = Figure((7.5, 3.5), layout="constrained")
    for axes, (env, goal) in zip(figure.subplots(1, 2), GOALS.items(), strict=True):
        for seed in SEEDS:
            steps, means = learning_curve(env, seed)
            reached = steps[means >= goal]
            when = f"at {reached[0]:,.0f} steps" if len(reached) else "never"
            print(f"{env}, seed {seed}: a mean of {goal} {when}; {means[-1]:.1f} at {STEPS:,}")
            axes.plot(steps, means, linewidth=1.3, label=f"seed {seed}")
        axes.axhline(goal, color="black", linestyle="--", linewidth=1, label="solved")
        axes.set(title=env, xlabel="Steps", xlim=(0, STEPS))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel(f"Mean score of the last {WINDOW} episodes")
    figure.axes[1].legend(loc="lower right", frameon=False)
    figure.savefig(ROOT / "docs/images/other-tasks.png", dpi=110)


if __name__ == "__main__":
    main()
