"""`gridworld`: the Q-table as it fills in, in the terminal or as a GIF."""

import time
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.live import Live
from rich.text import Text

from pgpong.gridworld import q_learning, world
from pgpong.gridworld.q_learning import Update
from pgpong.gridworld.world import GOAL, MAP, MARKS, MOVES, SQUARES, START, Table
from pgpong.options.numbers import number
from pgpong.settings import GridSettings
from pgpong.system.files import check_output

if TYPE_CHECKING:
    from PIL import Image

RATE = 10  # Pictures a second.
SLOW_MOVES = 100  # Shown one by one. After that, each picture is 5% further on.
LABELS = {"S": "start", "c": "coin +0.5", "G": "goal +10", ".": ""}


def moments(q: Table, settings: GridSettings) -> Iterator[tuple[list[str], int]]:
    """Learn, yielding a caption and the agent's square for the moves that are to be shown."""
    due = 0.0
    for count, (episode, update) in enumerate(q_learning.learn(q, settings), 1):
        if count >= due:
            due = count * 1.05 if count >= SLOW_MOVES else 0
            yield [f"Episode {episode}, move {count:,}", *working(update, settings)], update.after


def working(u: Update, settings: GridSettings) -> list[str]:
    alpha, gamma, entry = (
        settings.alpha,
        settings.gamma,
        f"Q({SQUARES[u.square]}, {list(MOVES)[u.move]})",
    )
    error = round(u.error, 2) + 0.0  # Adding zero turns -0.00 into 0.00.
    return [
        f"TD error = {u.reward:g} + {gamma:g} * {u.future:.2f} - {u.old:.2f} = {error:+.2f}",
        f"{entry} = {u.old:.2f} + {alpha:g} * {error:.2f} = {u.old + alpha * u.error:.2f}",
    ]


def verdict(q: Table, settings: GridSettings) -> list[str]:
    truth = world.true_values(settings.gamma)
    return [
        f"After {settings.episodes} episodes the agent goes for {world.destination(q)}.",
        f"With gamma {settings.gamma:g} the best choice is {world.destination(truth)}.",
        f"It values the start at {q[START].max():.2f}; the true value is {truth[START].max():.2f}.",
    ]


def best_move(q: Table, square: int) -> int | None:
    return None if q[square].min() == q[square].max() else int(q[square].argmax())


def as_text(q: Table, caption: list[str], agent: int | None, arrows: str) -> Text:
    text, rule = Text(), "+" + "---------+" * len(MAP[0]) + "\n"
    for r, row in enumerate(MAP):
        text.append(rule)
        for is_label in (True, False):
            for c, mark in enumerate(row):
                square = None if mark == "#" else SQUARES.index((r, c))
                if square is None:
                    cell = "#" * 9
                elif is_label or square == GOAL:
                    cell = LABELS[mark] * is_label
                else:
                    move = best_move(q, square)
                    cell = f"{q[square].max():.2f} {' ' if move is None else arrows[move]}"
                text.append("|").append(
                    cell.center(9), "reverse" if square == agent is not None else ""
                )
            text.append("|\n")
    return text.append(rule).append("\n".join(caption))


def as_image(q: Table, caption: list[str], agent: int | None) -> Image.Image:
    from PIL import ImageDraw

    from pgpong.drawing.canvas import BLUE, GREEN, TEXT, TRACK, Canvas

    size = 40
    canvas = Canvas(size * len(MAP[0]), size * len(MAP) + 40, 2)
    pen = ImageDraw.Draw(canvas.image)
    for square, (r, c) in enumerate(SQUARES):
        x, y = (c + 0.5) * size, (r + 0.5) * size
        if square == agent:
            canvas.box(c * size, r * size, size, size, BLUE)
        canvas.box(c * size + 1.5, r * size + 1.5, size - 3, size - 3, TRACK)
        canvas.text(x, y - 17, LABELS[MARKS[square]], GREEN, align=0.5)
        if square != GOAL:
            canvas.text(x, y - 8, f"{q[square].max():.2f}", size=10, align=0.5)
        if (move := best_move(q, square)) is not None:
            dy, dx = list(MOVES.values())[move]
            tips = [
                (5 * dx, 5 * dy),
                (-3 * dx - 3 * dy, -3 * dy - 3 * dx),
                (-3 * dx + 3 * dy, -3 * dy + 3 * dx),
            ]
            pen.polygon([(2 * (x + a), 2 * (y + 11 + b)) for a, b in tips], TEXT)
    for line, words in enumerate(caption):
        canvas.text(4, size * len(MAP) + 3 + 11 * line, words, size=8)
    return canvas.image


def teach(given: dict[str, Any], out: Path | None, live: bool) -> None:
    for field in fields(GridSettings):
        if field.name in given:
            given[field.name] = number(
                field.name, given[field.name], type(field.default), *field.metadata["range"]
            )
    settings = replace(GridSettings(), **given)
    q, console = q_learning.new_table(settings), Console(soft_wrap=True)
    arrows = "↑→↓←" if console.encoding.startswith("utf") else "^>v<"

    if out is not None:
        from pgpong.videos.encoding import write_video

        def images() -> Iterator[Image.Image]:
            yield from (as_image(q, *moment) for moment in moments(q, settings))
            yield from [as_image(q, verdict(q, settings), None)] * (4 * RATE)

        check_output(out, (".gif", ".mp4"))
        write_video(images(), out, RATE)
    elif live:
        with Live(console=console, auto_refresh=False, transient=True) as screen:
            for moment in moments(q, settings):
                screen.update(as_text(q, *moment, arrows), refresh=True)
                time.sleep(1 / RATE)
    else:
        for _ in q_learning.learn(q, settings):
            pass
    console.print(
        as_text(q, verdict(q, settings) + [f"Wrote {out}"] * (out is not None), None, arrows)
    )
