"""The Q-table in the terminal."""

from rich.text import Text

from pgpong.gridshow.captions import LABELS, best_move
from pgpong.gridworld.world import GOAL, MAP, SQUARES, Table

CELL = 9  # Characters across a square.


def as_text(q: Table, caption: list[str], agent: int | None, arrows: str) -> Text:
    text = Text()
    rule = "+" + ("-" * CELL + "+") * len(MAP[0]) + "\n"
    for r, row in enumerate(MAP):
        text.append(rule)
        cells = [_cell(q, r, c, agent, arrows) for c in range(len(row))]
        for line in zip(*cells, strict=True):
            text.append("|").append(Text("|").join(line)).append("|\n")
    return text.append(rule).append("\n".join(caption))


def _cell(q: Table, r: int, c: int, agent: int | None, arrows: str) -> list[Text]:
    """A square's two lines: its label, and its value with its best move."""
    if MAP[r][c] == "#":
        return [Text("#" * CELL)] * 2
    square = SQUARES.index((r, c))
    move = best_move(q, square)
    arrow = " " if move is None else arrows[move]
    value = "" if square == GOAL else f"{q[square].max():.2f} {arrow}"
    style = "reverse" if square == agent else ""
    return [Text(line.center(CELL), style) for line in (LABELS[MAP[r][c]], value)]
