"""Draw the pictures of chapters 1 to 4, from the play and the weights of a `classic` agent.

First train it: python run.py --recipe classic --steps 2M
"""

import pickle
from itertools import count, pairwise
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
    show_difference,
    square,
)
from matplotlib.colors import LogNorm
from matplotlib.patches import ConnectionPatch

import pgpong
from pgpong import frames, policy, returns
from pgpong.settings import MOVES

RUN = Path("checkpoints/classic")
ARRIVED, LEFT = square("red"), square("blue")
ARROW = {"arrowstyle": "-|>", "linewidth": 2, "mutation_scale": 18}


def draw_loop(step):
    figure = new_figure(3.5, layout=None)
    page = figure.add_axes((0, 0, 1, 1), xlim=(0, 100), ylim=(0, 50))
    page.set_axis_off()
    box = {"boxstyle": "round,pad=1", "facecolor": "#e8f0f8", "edgecolor": BLUE}
    words = "A policy:\nfrom what it sees\nto what it does"
    page.text(15, 26, words, ha="center", va="center", linespacing=2.6, bbox=box)
    page.text(15, 46, "The agent", ha="center", weight="bold", size=13)
    page.text(84, 46, "The environment", ha="center", weight="bold", size=13)
    show(figure.add_axes((0.70, 0.18, 0.28, 0.70)), step.frame)
    for x, player in ((76, "the\ncomputer"), (92, "the agent's\npaddle")):
        page.text(x, 7.5, player, ha="center", va="top", size=10, color=GREY)

    messages = [
        ("Action", "UP or DOWN", BLUE, 37, (31, 69)),
        ("Observation", "the next frame", GREY, 25, (69, 31)),
        ("Reward", "+1, -1, or usually 0", GREEN, 13, (69, 31)),
    ]
    for name, meaning, colour, y, (start, end) in messages:
        page.annotate("", (end, y), (start, y), arrowprops=ARROW | {"color": colour})
        page.text(50, y + 1.5, name, ha="center", color=colour, weight="bold")
        page.text(50, y - 3.5, meaning, ha="center", color=colour)
    save(figure, "loop.png")


def draw_frame(step):
    figure = new_figure(3.2)
    screen, court, difference = figure.subplots(1, 3, width_ratios=(160 / 210, 1, 1))
    show(screen, step.frame)
    show(court, step.court, "gray_r")
    show_difference(difference, step)
    screen.set_title("The frame")
    court.set_title("The court")
    difference.set_title("This court minus the last")
    marks = {"0": square("white"), "1, something is here": square("black")}
    key(figure, marks | {"+1, arrived": ARRIVED, "-1, left": LEFT})
    save(figure, "frame.png")


def draw_network(step, weights):
    hidden = np.maximum(step.difference.ravel() @ weights["W1"], 0)
    votes = hidden * weights["W2"][:, 0]
    logit, chance = votes.sum(), step.chance_of_up

    figure = new_figure(3.8)
    figure.get_layout_engine().set(wspace=0.25)
    inputs, units, output = figure.subplots(1, 3, width_ratios=(1.15, 0.7, 1))
    show_difference(inputs, step)
    inputs.set_title("The input, $x$\n6,400 pixels")

    rows, columns = np.divmod(np.arange(len(hidden)), 10)
    colours = np.where(votes > 0, GREEN, ORANGE)
    units.scatter(columns, rows, 3, "0.7")
    units.scatter(columns, rows, 70 * hidden / hidden.max(), colours, linewidths=0)
    units.set(title=f"The hidden units, $h$\n{np.count_nonzero(hidden)} of 200 are on")
    units.set_axis_off()

    logits = np.linspace(-4, 4, 200)
    output.plot(logits, policy.sigmoid(logits), color=GREY)
    output.plot([logit, logit, -4], [0, chance, chance], ":", color="black")
    output.plot(logit, chance, "o", color="black")
    output.set(xlim=(-4, 4), ylim=(0, 1), yticks=(0, 0.5, 1), box_aspect=1)
    output.set(
        title=f"The chance of UP\n$p$ = {chance:.2f}", xlabel=f"The logit, $z$ = {logit:+.2f}"
    )

    for name, start, end, gap in (("$W_1$", inputs, units, 0), ("$W_2$", units, output, 0.23)):
        ends = (1.03, 0.5), (-0.03 - gap, 0.5), start.transAxes, end.transAxes
        arrow = figure.add_artist(ConnectionPatch(*ends, **ARROW, color="black", in_layout=False))
        label = start.annotate(name, (0.5, 1.3), xycoords=arrow, ha="center")
        label.set_in_layout(False)
    unit = {"marker": "o", "linestyle": ""}
    marks = {"+1": ARRIVED, "-1": LEFT}
    marks |= {"votes for UP": unit | {"color": GREEN}, "for DOWN": unit | {"color": ORANGE}}
    key(figure, marks | {"off": unit | {"color": "0.7", "markersize": 2}})
    save(figure, "network.png")


def draw_pushes(won, lost, steps=14):
    """The steps before the agent's winning hit, and before its miss."""
    hit = hits(won)[-1]
    miss = max(t for t, step in enumerate(lost) if step.ball[0] < 70)
    panels = [
        ("Won, $R$ = +1: each push is towards the move that was made", won[:hit], 1, GREEN),
        ("Lost, $R$ = -1: each push is away from it", lost[:miss], -1, ORANGE),
    ]
    figure = new_figure(5.4)
    for axes, (title, rally, result, colour) in zip(figure.subplots(2), panels, strict=True):
        for t, step in enumerate(rally[-steps:], -steps):
            went_up, p = step.action == MOVES["up"], step.chance_of_up
            push = (went_up - p) * result
            arrow = ARROW | {"color": colour, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 13}
            axes.annotate("", (t, p + 0.5 * push), (t, p), arrowprops=arrow, annotation_clip=False)
            axes.plot(t, p, "o", color=GREY, zorder=4)
            axes.plot(t, 1.08 if went_up else -0.08, "^" if went_up else "v", color="black", ms=9)
        axes.set_title(title, loc="left")
        axes.set(ylim=(-0.2, 1.2), yticks=(0, 0.5, 1), ylabel="Chance of UP")
        axes.set_xticks(range(-steps, 0, 2), range(steps, 0, -2))
    axes.set_xlabel("Steps before the ball reaches the agent's side for the last time")
    move = {"color": "black", "linestyle": "", "markersize": 9}
    marks = {"went UP": move | {"marker": "^"}, "went DOWN": move | {"marker": "v"}}
    marks["the chance of UP, $p$"] = {"marker": "o", "color": GREY, "linestyle": ""}
    key(figure, marks | {"the push": move | {"marker": r"$\updownarrow$", "markersize": 13}})
    save(figure, "pushes.png")


def draw_rally(won, lost):
    played = won + lost
    rewards = np.array([step.reward for step in played])
    credit = returns.returns(rewards, 0.99)

    figure = new_figure(5.2)
    ball, *panels = figure.subplots(3, sharex=True)
    show_ball(ball, played)
    titles = {"The reward, $r_t$: 0 at all but two steps": rewards}
    titles["The return, $R_t$: that reward, handed back with a discount of 0.99"] = credit
    for axes, (title, numbers) in zip(panels, titles.items(), strict=True):
        axes.bar(range(len(played)), numbers, 1, color=np.where(numbers > 0, GREEN, ORANGE))
        axes.axhline(0, color=GREY, linewidth=1)
        axes.set_title(title, loc="left")
        axes.set(ylim=(-1.1, 1.1), yticks=(-1, 0, 1))
    axes.set_xlabel("Step")
    marks = {"the agent hits the ball": HIT, "won": square(GREEN), "lost": square(ORANGE)}
    key(figure, marks)
    save(figure, "rally.png")


def draw_gradients(mean_square):
    """RMSProp's own record, averaged over each pixel's 200 weights."""
    usual = np.sqrt(mean_square.mean(axis=1)).reshape(80, 80)
    usual = np.ma.masked_less(usual, 1e-6)
    figure = new_figure(4.6, layout="compressed")
    axes = figure.subplots()
    image = show(axes, usual, "viridis", norm=LogNorm(np.percentile(usual.compressed(), 2)))
    axes.set_xticks((8.5, 70.5), ("the computer's lane", "the agent's lane"))
    figure.colorbar(image, label="Usual size of a weight's gradient", format="%g")
    key(figure, {"nothing has moved here": square("white")})
    save(figure, "gradients.png")


def draw_traces(weights, first):
    """Of the units that vote each way, the three whose weights have changed most in mid-court."""
    change = weights["W1"] - first["W1"]
    mid_court = change.reshape(80, 80, -1)[:, 10:70].reshape(80 * 60, -1)
    ranked = np.argsort(-np.linalg.norm(mid_court, axis=0))
    votes_up = weights["W2"][ranked, 0] > 0
    units = [*ranked[votes_up][:3], *ranked[~votes_up][:3]]
    limit = np.percentile(abs(mid_court[:, units]), 99.9)
    figure = new_figure(5.8)
    panels = figure.subplots(2, 3).ravel()
    for axes, unit in zip(panels, units, strict=True):
        image = show(axes, change[:, unit].reshape(80, 80), "RdBu_r", vmin=-limit, vmax=limit)
        axes.set_title(f"Unit {unit} votes {'UP' if weights['W2'][unit, 0] > 0 else 'DOWN'}")
    label = "How far each pixel's weight has moved since the start"
    figure.colorbar(image, ax=panels, location="bottom", label=label, shrink=0.7, aspect=30)
    save(figure, "traces.png")


def won_then_lost(agent):
    """The first two such rallies in a row, after a game's opening one."""
    for seed in count():
        for won, lost in pairwise(rallies(record(agent, 2000, seed))[1:]):
            if won[-1].reward > 0 > lost[-1].reward and hits(won):
                return won, lost


def is_lively(step):
    """The ball is on its way to the agent, and both paddles have moved."""
    ball_before = step._replace(court=step.before).ball
    moving = step.difference[:, [8, 70]].any(axis=0).all()
    return moving and 35 < ball_before[0] < step.ball[0] < 55 and len(frames.spots(step.court)) == 3


if __name__ == "__main__":
    agent = pgpong.load(RUN / "latest.pkl")
    won, lost = won_then_lost(agent)
    moment = next(filter(is_lively, won + lost))
    draw_loop(moment)
    draw_frame(moment)
    draw_network(moment, agent.network.weights)
    draw_pushes(won, lost)
    draw_rally(won, lost)
    draw_gradients(
        pickle.loads((RUN / "latest.pkl").read_bytes())["optimiser"]["mean_square"]["W1"]
    )
    newborn = pgpong.load(min(RUN.glob("snapshots/*.pkl")))
    draw_traces(agent.network.weights, newborn.network.weights)
