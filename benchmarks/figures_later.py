"""Draw the pictures of chapters 7, 8, 9 and 11, or only those named. Two of them train first."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from footage import (
    BLUE,
    GREEN,
    GREY,
    HIT,
    ORANGE,
    hits,
    key,
    new_figure,
    rallies,
    record,
    save,
    show,
    show_ball,
    square,
)
from matplotlib.patches import Rectangle
from measure import PGPONG

import pgpong
from pgpong import frames
from pgpong.convolution import all_patches
from pgpong.learners import dqn
from pgpong.settings import MOVES

COLOURS = {"up": BLUE, "down": ORANGE, "stay": "0.65"}


def outline(axes, x, y, size, colour):
    corner = x - 0.5, y - 0.5
    axes.add_patch(Rectangle(corner, size, size, fill=False, edgecolor=colour, linewidth=2))


def write_weights(axes, weights, colours):
    for (y, x), weight in np.ndenumerate(weights):
        axes.text(x, y, f"{weight:+.0f}", ha="center", va="center", color=colours[y, x])


def ball_near_paddle(played):
    """A corner of the first court that has both in it, and the place of each in that corner."""
    for step in played:
        paddle_x, paddle_y = max(frames.spots(step.court), default=(0, 0))
        x, y = step.ball
        if 56 <= x <= 62 and 12 <= paddle_y < 68 and abs(y - paddle_y) < 7:
            left, top = 52, paddle_y - 12
            corner = step.court[top : top + 24, left : left + 24].astype(float)
            return corner, (x - left, y - top), (paddle_x - left, paddle_y - top)
    raise SystemExit("The ball never came near the paddle.")


def draw_convolution():
    weights = -np.ones((4, 4))
    weights[1:3, 1] = 1
    court, (ball_x, ball_y), paddle = ball_near_paddle(record(pgpong.load("pretrained"), 600))
    sums = all_patches(court[None, :, :, None], size=4, stride=1)[0] @ weights.ravel()
    patches = [
        ("The ball", (ball_x - 1, ball_y - 1), GREEN),
        ("The paddle", (paddle[0] - 1, paddle[1] - 1), ORANGE),
        ("Nothing", (3, 2), "#4aa3ff"),
    ]

    figure = new_figure(5.3)
    (image, kernel, feature_map), zooms = figure.subplots(2, 3)
    show(image, court, "gray")
    image.set_title("Part of the court")
    show(kernel, weights, "bwr", vmin=-3, vmax=3)
    write_weights(kernel, weights, np.full(weights.shape, "black"))
    kernel.set_title("The filter")
    show(feature_map, np.maximum(sums, 0), "gray")
    feature_map.set_title("Its feature map")
    for axes, (name, (x, y), colour) in zip(zooms, patches, strict=True):
        outline(image, x, y, 4, colour)
        outline(feature_map, x - 0.3, y - 0.3, 1.6, colour)
        patch = court[y : y + 4, x : x + 4]
        show(axes, patch, "gray", vmin=0, vmax=1)
        write_weights(axes, weights, np.where(patch, "black", "0.45"))
        axes.spines[:].set(color=colour, linewidth=4)
        axes.set_title(f"{name}: sum {sums[y, x]:.0f}")
    key(figure, {"Lit, or a sum above 0": square("white"), "Dark": square("black")})
    save(figure, "convolution.png")


def draw_q_values():
    run = pgpong.train(recipe="dqn", steps="100k", out="checkpoints/figures-dqn", workers=0)
    agent = pgpong.load(run)
    won = [rally for rally in rallies(record(agent, 2000)) if rally[-1].reward > 0]
    rally = next(rally for rally in won if len(hits(rally)) == 2)
    q = dqn.preferences(np.array([step.outputs for step in rally]))

    figure = new_figure(6)
    ball, values, gaps = figure.subplots(3, sharex=True, height_ratios=[1, 1.6, 1.3])
    show_ball(ball, rally)
    for move, column in zip(agent.settings.moves, q.T, strict=True):
        values.plot(column, color=COLOURS[move], linewidth=1.3)
        gaps.plot(column - q.mean(axis=1), color=COLOURS[move], linewidth=1.3)
    values.set_title("Q of each move", loc="left")
    gaps.set_title("The same, minus the mean of the three", loc="left")
    gaps.set_xlabel("Steps of a rally that the agent wins")
    lines = {move.upper(): {"color": colour} for move, colour in COLOURS.items()}
    key(figure, lines | {"The agent hits the ball": HIT})
    save(figure, "q-values.png")


def draw_huber():
    error = np.linspace(-3, 3, 301)
    huber = np.where(abs(error) <= 1, error**2 / 2, abs(error) - 0.5)
    styles = {
        "Half the square": {"color": GREY, "linestyle": "--"},
        "Huber": {"color": BLUE, "linewidth": 2},
    }

    figure = new_figure(3)
    loss, slope = figure.subplots(1, 2)
    for curve, style in zip((error**2 / 2, huber), styles.values(), strict=True):
        loss.plot(error, curve, **style)
        slope.plot(error, np.gradient(curve, error), **style)
    loss.set(title="The loss", xlabel="TD error")
    slope.set(title="Its slope: the push on Q", xlabel="TD error")
    key(figure, styles)
    save(figure, "huber.png")


class Examiner:
    """Plays the teacher's moves, and notes what the pupil would have done."""

    def __init__(self, teacher, pupil):
        self.teacher, self.pupil = teacher, pupil

    def reset(self):
        self.teacher.reset()
        self.pupil.reset()

    def act(self, frame):
        action = self.teacher.act(frame)
        self.pupil.act(frame)
        self.pupil.actor.made(action)
        self.outputs, self.chance_of_up = self.pupil.chances, self.pupil.chance_of_up
        return action


def draw_imitation():
    with tempfile.TemporaryDirectory() as folder:
        games = Path(folder, "good.npz")
        subprocess.run([*PGPONG, "record", "pretrained", "--games=5", "--out", games], check=True)
        pupil = pgpong.load(pgpong.train(imitate=games, steps=0, out=Path(folder, "pupil")))
    played = record(Examiner(pgpong.load("pretrained"), pupil), 600, seed=100)
    start = hits(played)[1] - 30
    played = played[start : start + 70]

    figure = new_figure(4.8)
    ball, teacher, copy = figure.subplots(3, sharex=True, height_ratios=[1.2, 0.35, 1.6])
    show_ball(ball, played)
    steps, below = np.arange(len(played)), np.zeros(len(played))
    chances = np.array([step.outputs for step in played])
    for move, chance in zip(pupil.settings.moves, chances.T, strict=True):
        made = [step.action == MOVES[move] for step in played]
        teacher.bar(steps, made, 0.85, color=COLOURS[move])
        copy.bar(steps, chance, 0.85, bottom=below, color=COLOURS[move])
        below += chance
    teacher.set_title("The teacher's move", loc="left")
    teacher.set_yticks([])
    copy.set_title("The pupil's chance of each move", loc="left")
    copy.set(xlabel="Steps of a game that the pupil has never seen", ylim=(0, 1))
    marks = {move.upper(): square(colour) for move, colour in COLOURS.items()}
    key(figure, marks | {"The teacher hits the ball": HIT})
    save(figure, "imitation.png")


def draw_shuffled():
    played = record(pgpong.load("pretrained"), 600)
    hit = hits(played)[1]
    shuffle = np.random.default_rng(0).permutation(frames.PIXELS)

    figure = new_figure(5.1)
    for (plain, shuffled), t in zip(figure.subplots(2, 3).T, (-12, -6, 0), strict=True):
        court = played[hit + t].court
        show(plain, court, "gray")
        show(shuffled, court.ravel()[shuffle].reshape(court.shape), "gray")
        plain.set_title(f"{-t} steps before the hit" if t else "The hit")
    figure.axes[0].set_ylabel("As you see it")
    figure.axes[3].set_ylabel("With the pixels shuffled")
    key(figure, {"Ball or paddle": square("white"), "Nothing": square("black")})
    save(figure, "shuffled.png")


PICTURES = {
    "convolution": draw_convolution,
    "q-values": draw_q_values,
    "huber": draw_huber,
    "imitation": draw_imitation,
    "shuffled": draw_shuffled,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PICTURES:
        PICTURES[name]()
