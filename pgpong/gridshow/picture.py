"""The Q-table as a picture."""

from pgpong.drawing.canvas import Canvas, Pixels
from pgpong.drawing.palette import BLUE, FAINT, GREEN, TRACK, WHITE
from pgpong.gridshow.captions import LABELS, best_move
from pgpong.gridworld.world import GOAL, MAP, MARKS, MOVES, SQUARES, Table

SIZE = 40  # Of a square.
KEY = "Each square has its best move, and that move's Q. Blue is the agent."


def as_picture(q: Table, caption: list[str], agent: int | None) -> Pixels:
    bottom = SIZE * len(MAP)
    canvas = Canvas(SIZE * len(MAP[0]), bottom + 48, 2)
    for square, (r, c) in enumerate(SQUARES):
        x, y = (c + 0.5) * SIZE, (r + 0.5) * SIZE
        if square == agent:
            canvas.box(c * SIZE, r * SIZE, SIZE, SIZE, BLUE)
        canvas.box(c * SIZE + 1.5, r * SIZE + 1.5, SIZE - 3, SIZE - 3, TRACK)
        canvas.text(x, y - 17, LABELS[MARKS[square]], GREEN, 6.5, "centre", TRACK)
        if square != GOAL:
            canvas.text(x, y - 8, f"{q[square].max():.2f}", WHITE, 10, "centre", TRACK)
        if (move := best_move(q, square)) is not None:
            _draw_arrow(canvas, x, y + 11, *list(MOVES.values())[move])
    canvas.text(4, bottom + 2, KEY, FAINT)
    for line, words in enumerate(caption):
        canvas.text(4, bottom + 13 + 11 * line, words, size=7.5)
    return canvas.pixels()


def _draw_arrow(canvas: Canvas, x: float, y: float, dy: int, dx: int) -> None:
    tip = x + 5 * dx, y + 5 * dy
    x, y = x - 3 * dx, y - 3 * dy  # The middle of its base.
    canvas.polygon([tip, (x - 3 * dy, y - 3 * dx), (x + 3 * dy, y + 3 * dx)], WHITE)
