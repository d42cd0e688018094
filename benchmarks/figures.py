"""With RUN PICTURE, draw a run's score against its steps, into docs/images.

The time is left out, since it means little for runs that have shared their cores.
"""

import sys
from pathlib import Path

import pgpong

IMAGES = Path(__file__).parents[1] / "docs/images"


def draw_curve(run, name):
    figure = pgpong.plot(run)
    by_steps, by_time = figure.axes
    by_time.remove()
    figure.legends.clear()
    by_steps.set_subplotspec(figure.add_gridspec(1, 1)[0])
    figure.set_size_inches(7.5, 3.8)
    figure.savefig(IMAGES / name, dpi=110)


if __name__ == "__main__":
    draw_curve(*sys.argv[1:])
