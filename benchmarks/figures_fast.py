"""Draw the pictures of chapters 5 and 6, from the play of an agent on the ladder's top rung.

First train it, and draw the ladder's own chart: python benchmarks/ladder.py
"""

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
from matplotlib.colors import ListedColormap
from matplotlib.patches import Rectangle

import pgpong
from pgpong import frames, inputs, returns

AGENT = Path("checkpoints/ladder-300k/6_STAY/seed-120/latest.pkl")
PLACE, OFFSET = "#f5b5d5", "#ffd84d"


def grid(axes, lines):
    for line in lines:
        axes.axhline(line, color="0.8", linewidth=0.5, zorder=0.5)
        axes.axvline(line, color="0.8", linewidth=0.5, zorder=0.5)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=GREY)


def show_court(axes, court):
    show(axes, np.ma.masked_equal(court, 0), ListedColormap(["black"]), zorder=3)


def draw_places(played):
    step = next(s for s in played if 40 < s.ball[0] < 55 and s.difference[:, 70].any())
    figure = new_figure(4.3)
    changes = {"What appeared": step.difference > 0, "What vanished": step.difference < 0}
    for axes, (title, pixels) in zip(figure.subplots(1, 2), changes.items(), strict=True):
        show_court(axes, pixels)
        for y, x in np.unique(np.argwhere(pixels) // 8, axis=0):
            axes.add_patch(Rectangle((8 * x - 0.5, 8 * y - 0.5), 8, 8, facecolor=PLACE))
        grid(axes, np.arange(0, 81, 8) - 0.5)
        axes.set_title(title)
    marks = {"a pixel that changed": square("black"), "an input that is 1": square(PLACE)}
    key(figure, marks | {"one that is 0": square("white")})
    save(figure, "places.png")


def draw_offsets(played):
    """The two moments of a game that have the same offset, and are furthest apart on the court."""
    alike = {}
    for step in played:
        (x, y), *_ = frames.spots(step.court)
        dx, dy = step.ball[0] - x, step.ball[1] - y
        if -15 <= dx <= -7 and -15 <= dy <= -7 and 5 < y < 74:
            alike.setdefault((dx, dy), []).append((y, step))
    (dx, dy), twins = max(alike.items(), key=lambda item: np.ptp([y for y, _ in item[1]]))
    twins.sort(key=lambda twin: twin[0])

    figure = new_figure(3.1)
    *courts, shared = figure.subplots(1, 3)
    arrow = {"arrowstyle": "-|>", "color": BLUE, "linewidth": 1.5, "shrinkA": 0, "shrinkB": 3}
    for axes, (_, step), title in zip(courts, (twins[0], twins[-1]), ("High", "Low"), strict=True):
        paddle = frames.spots(step.court)[0]
        show_court(axes, step.court)
        for x, y in (paddle, step.ball):
            axes.add_patch(Rectangle((x // 8 * 8 - 0.5, y // 8 * 8 - 0.5), 8, 8, facecolor=PLACE))
        axes.annotate("", step.ball, paddle, arrowprops=arrow)
        grid(axes, np.arange(0, 81, 8) - 0.5)
        axes.set_title(f"{title} on the court")

    shared.set(xlim=(-18.5, 6.5), ylim=(8.5, -16.5), aspect="equal")
    shared.set_title("Both, seen from the paddle")
    corner = -0.5 - 4 * ((3 - dx) // 4), -0.5 - 4 * ((3 - dy) // 4)
    shared.add_patch(Rectangle(corner, 4, 4, facecolor=OFFSET))
    shared.add_patch(Rectangle((-0.5, -3.5), 2, 8, facecolor="black"))
    shared.add_patch(Rectangle((dx - 0.5, dy - 0.5), 1, 2, facecolor="black"))
    shared.annotate("", (dx, dy), (0, 0), arrowprops=arrow)
    grid(shared, [*np.arange(-16.5, 0, 4), *np.arange(0.5, 9, 4)])
    marks = {"places: different inputs": square(PLACE), "offsets: the same input": square(OFFSET)}
    key(figure, marks)
    save(figure, "offsets.png")


def draw_critic(played, settings):
    """The game's first won rally in which the agent hit the ball twice."""
    rally = next(r for r in rallies(played) if r[-1].reward > 0 and len(hits(r)) == 2)
    rewards = np.array([step.reward for step in rally])
    values = np.array([step.outputs[-1] for step in rally] + [0])
    advantage = returns.advantages(rewards, values, settings.gamma, settings.lam)

    figure = new_figure(6)
    ball, critic, credit = figure.subplots(3, sharex=True, height_ratios=(2, 3, 2))
    show_ball(ball, rally)
    critic.plot(values[:-1], color=BLUE, linewidth=2)
    critic.plot(returns.returns(rewards, settings.gamma), "--", color=GREY)
    critic.set_title("What the critic expected, and what came", loc="left")
    colours = np.where(advantage > 0, GREEN, ORANGE)
    credit.bar(range(len(rally)), advantage, 1, color=colours)
    credit.set_title("Each move's advantage, $A_t$: green above 0, orange below", loc="left")
    credit.set_xlabel("Step")
    for axes in (critic, credit):
        axes.axhline(0, color=GREY, linewidth=1)
        for t in hits(rally):
            axes.axvline(t, color="0.8", linewidth=1, zorder=0)
    marks = {"the agent hits the ball": HIT, "the value, $V_t$": {"color": BLUE, "linewidth": 2}}
    key(figure, marks | {"the return, $R_t$": {"color": GREY, "linestyle": "--"}})
    save(figure, "critic.png")


def draw_clip(limit):
    ratio = np.linspace(0.5, 1.5, 201)
    figure = new_figure(3.7)
    cases = {"A good move, $A$ = +1": 1, "A bad move, $A$ = -1": -1}
    for axes, (title, advantage) in zip(figure.subplots(1, 2), cases.items(), strict=True):
        objective = np.minimum(ratio * advantage, ratio.clip(1 - limit, 1 + limit) * advantage)
        flat = objective < ratio * advantage
        axes.plot(ratio, ratio * advantage, ":", color=GREY)
        axes.plot(ratio[~flat], objective[~flat], color=BLUE, linewidth=3)
        axes.plot(ratio[flat], objective[flat], color=ORANGE, linewidth=3)
        axes.plot(1, advantage, "o", color="black")
        axes.set(title=title, xticks=np.arange(0.5, 1.6, 0.25), ylabel="What we raise, $J$")
        axes.set_xlabel(r"New chance ÷ old chance, $\rho$")
    marks = {"the start": {"marker": "o", "color": "black", "linestyle": ""}}
    marks["a slope: push"] = {"color": BLUE, "linewidth": 3}
    marks["flat: no push"] = {"color": ORANGE, "linewidth": 3}
    key(figure, marks | {"unclipped": {"color": GREY, "linestyle": ":"}})
    save(figure, "clip.png")


def draw_zeros(played, settings):
    """The inputs of one minibatch, drawn at random from a batch."""
    encoder, batch = inputs.encoder(settings), played[512:1024]
    figure = new_figure(3.6)
    axes = figure.subplots()
    used = []
    for row, t in enumerate(np.random.default_rng(0).permutation(len(batch))[:128]):
        x = encoder.encode(frames.Frame(batch[t].court), frames.Frame(batch[t].before))
        axes.plot(x.columns, [row] * len(x.columns), "s", color=BLUE, markersize=1, mew=0)
        used += x.columns.tolist()
    axes.set(xlim=(0, encoder.size), ylim=(128, -1), xlabel="Input", ylabel="Step")
    share = len(used) / 128, len(set(used))
    title = "Of {:,} inputs, a step uses about {:.0f}, and all 128 steps use {:,}"
    axes.set_title(title.format(encoder.size, *share))
    key(figure, {"an input that is 1": square(BLUE), "one that is 0": square("white")})
    save(figure, "zeros.png")


def draw_overlap():
    """A diagram, not a measurement."""
    figure = new_figure(3.2)
    schedules = {"Taking turns": 4, "With overlap": 3}  # From one batch's start to the next one's.
    for axes, (title, period) in zip(
        figure.subplots(2, sharex=True), schedules.items(), strict=True
    ):
        for batch in range(12 // period):
            start = batch * period
            for who, left, width, colour in (("Workers", 0, 3, BLUE), ("Learner", 3, 1, GREEN)):
                bars = axes.barh(who, width, left=start + left, color=colour, edgecolor="white")
                axes.bar_label(bars, [batch + 1], label_type="center", color="white")
        axes.set(xticks=[], ylim=(1.6, -0.6))
        axes.set_title(title, loc="left")
    axes.set_xlabel("Time →")
    key(figure, {"playing that batch": square(BLUE), "learning from it": square(GREEN)})
    save(figure, "overlap.png")


if __name__ == "__main__":
    agent = pgpong.load(AGENT, sample=True)  # It explores, as in training.
    played = record(agent, 4000)
    draw_places(played)
    draw_offsets(played)
    draw_critic(played, agent.settings)
    draw_clip(agent.settings.clip)
    draw_zeros(played, agent.settings)
    draw_overlap()
