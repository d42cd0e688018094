"""Draw the pictures of real frames in the course, or with RUN PICTURE, a curve against steps."""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import pgpong
from pgpong import frames
from pgpong.atari.emulator import Pong
from pgpong.evaluation.agent import ages
from pgpong.evaluation.matches import Match

IMAGES = Path(__file__).parents[1] / "docs/images"
PLACE, OFFSET = "#ff69b4", "#ffd84d"


def moments():
    """Each step of a game: its picture, its court and the last one."""
    match = Match(Pong("ALE/Pong-v5"), pgpong.load(ages("pretrained")[1]), seed=0)
    for frame, _ in enumerate(match):
        if frame % 4 == 0:
            screens = match.game.screen, match.game.last_screen
            yield match.game.picture(), *map(frames.court, screens)


def ball_from_paddle(court):
    (x, y), (u, v), _ = frames.spots(court)
    return u - x, v - y


def draw_frame(seen):
    picture, now, before = next(m for m in seen if -40 < ball_from_paddle(m[1])[0] < -20)
    figure = Figure((9, 3.4), layout="constrained")
    views = {
        "The screen": picture,
        "The court": now,
        "This court minus the last": 1.0 * now - before,
    }
    for axes, (title, image) in zip(figure.subplots(1, 3), views.items(), strict=True):
        axes.imshow(image, "gray" if image is now else "RdBu_r", interpolation="nearest")
        axes.set(title=title, xticks=[], yticks=[])
    figure.savefig(IMAGES / "frame.png", dpi=100)


def draw_offsets(seen):
    """The two moments of a game that have the same offset, and are furthest apart on the court."""
    alike = {}
    for _, court, _ in seen:
        dx, dy = ball_from_paddle(court)
        if -15 <= dx <= -7 and -15 <= dy <= -7 and 5 < frames.spots(court)[0][1] < 74:
            alike.setdefault((dx, dy), []).append((frames.spots(court)[0][1], court))
    (dx, dy), twins = max(alike.items(), key=lambda item: np.ptp([y for y, _ in item[1]]))
    twins.sort(key=lambda twin: twin[0])

    figure = Figure((10.5, 3.9), layout="constrained")
    *courts, shared = figure.subplots(1, 3)
    arrow = {"arrowstyle": "-|>", "color": OFFSET, "linewidth": 2, "shrinkA": 0, "shrinkB": 3}
    for axes, (_, court), title in zip(courts, (twins[0], twins[-1]), ("High", "Low"), strict=True):
        paddle, ball, _ = frames.spots(court)
        axes.imshow(court, "gray", interpolation="nearest")
        for x, y in (paddle, ball):
            corner = x // 8 * 8 - 0.5, y // 8 * 8 - 0.5
            axes.add_patch(Rectangle(corner, 8, 8, facecolor=PLACE, alpha=0.45, linewidth=0))
        axes.annotate("", ball, paddle, arrowprops=arrow)
        grid(axes, np.arange(0, 81, 8) - 0.5)
        axes.set_title(f"{title} on the court: these two places")

    shared.set(xlim=(-18.5, 6.5), ylim=(8.5, -16.5), aspect="equal", facecolor="black")
    shared.set_title("Seen from the paddle: one offset for both")
    corner = -0.5 - 4 * ((3 - dx) // 4), -0.5 - 4 * ((3 - dy) // 4)
    shared.add_patch(Rectangle(corner, 4, 4, facecolor=OFFSET, alpha=0.45, linewidth=0))
    shared.add_patch(Rectangle((-0.5, -3.5), 2, 8, color="white"))
    shared.add_patch(Rectangle((dx - 0.5, dy - 0.5), 1, 2, color="white"))
    shared.annotate("", (dx, dy), (0, 0), arrowprops=arrow)
    grid(shared, [*np.arange(-16.5, 0, 4), *np.arange(0.5, 9, 4)])
    figure.savefig(IMAGES / "offsets.png", dpi=110)


def draw_curve(run, name):
    """Without the time, which means little for runs that have shared their cores."""
    figure = pgpong.plot(run)
    by_steps, by_time = figure.axes
    by_time.remove()
    figure.legends.clear()
    by_steps.set_subplotspec(figure.add_gridspec(1, 1)[0])
    figure.set_size_inches(7.5, 3.8)
    figure.savefig(IMAGES / name, dpi=110)


def grid(axes, lines):
    for line in lines:
        axes.axhline(line, color="0.3", linewidth=0.5, zorder=0.5)
        axes.axvline(line, color="0.3", linewidth=0.5, zorder=0.5)
    axes.set(xticks=[], yticks=[])


if __name__ == "__main__":
    if sys.argv[1:]:
        draw_curve(*sys.argv[1:])
    else:
        seen = [m for m in moments() if len(frames.spots(m[1])) == len(frames.spots(m[2])) == 3]
        draw_frame(seen)
        draw_offsets(seen)
