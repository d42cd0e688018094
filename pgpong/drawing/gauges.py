"""The network's outputs: a bar for each move, and the critic's outlook as a running curve."""

from collections import deque

from pgpong.atari.emulator import Pong
from pgpong.drawing.canvas import Canvas
from pgpong.drawing.court import Box
from pgpong.drawing.palette import BLACK, BLUE, FAINT, PINK, TRACK, WHITE, Colour
from pgpong.evaluation.agent import Agent

OUTLOOK_STEPS = 60  # Four seconds, at four frames a step.


def value_of(agent: Agent) -> float | None:
    """The points that it expects from this rally, from -1 to 1. Not every learner has a value."""
    value = agent.learner.value(agent.outputs)
    return None if value is None else float(value)


def moves_title(agent: Agent) -> str:
    if agent.learner.PREFERENCE == "logit":
        return "Chance of each move"
    return "Chance, and worth (Q)"


def draw_moves(canvas: Canvas, box: Box, agent: Agent) -> None:
    """The bars are chances. A Q-learner's numbers are what each move is worth, in points."""
    moves, chances = agent.settings.moves, agent.chances.tolist()
    if agent.learner.PREFERENCE == "logit":
        numbers = [f"{chance:.0%}" for chance in chances]
    else:
        numbers = [f"{q:+.2f}" for q in agent.learner.preferences(agent.outputs)]
    row = min(9, box.height / len(moves))
    size = min(6, row)
    label = 0.6 * size * max(map(len, moves)) + 5
    length = box.width - label - 21
    for place, (move, chance, number) in enumerate(zip(moves, chances, numbers, strict=True)):
        y = box.y + place * row
        ink = WHITE if place == agent.actor.move else FAINT
        bar = {"up": BLUE, "down": PINK}.get(move.removesuffix("fire"), FAINT)
        canvas.text(box.x, y, move, ink, size)
        canvas.box(box.x + label, y + 1, length, size - 1, TRACK)
        canvas.box(box.x + label, y + 1, length * chance, size - 1, bar)
        canvas.text(box.x + box.width, y, number, ink, size, "right")


class Outlook:
    """The value at each of the last few steps."""

    def __init__(self) -> None:
        self.values: deque[float] = deque(maxlen=OUTLOOK_STEPS)
        self._outputs: object = None

    def follow(self, game: Pong, agent: Agent) -> None:
        """Call this at least once a step, whether or not that step is drawn."""
        if agent.outputs is self._outputs:
            return
        self._outputs = agent.outputs
        if game.steps == 0:
            self.values.clear()
        if (value := value_of(agent)) is not None:
            self.values.append(value)

    def draw(self, canvas: Canvas, box: Box, game: Pong, colour: Colour) -> None:
        """The curve fills `box`, and its time axis hangs below."""
        right, bottom, zero = box.x + box.width, box.y + box.height, box.middle[1]
        if not self.values:
            canvas.text(box.x, box.y, "None: this agent", FAINT)
            canvas.text(box.x, box.y + 8, "has no critic.", FAINT)
            return
        canvas.box(*box, BLACK)
        canvas.line([(box.x, zero), (right - 1, zero)], TRACK)
        canvas.text(box.x + 1, box.y, "+1 sure to win it", FAINT, 5.5, ground=BLACK)
        canvas.text(box.x + 1, bottom - 7, "−1 sure to lose it", FAINT, 5.5, ground=BLACK)

        step, reach = (box.width - 2) / (OUTLOOK_STEPS - 1), box.height / 2 - 2
        curve = [
            (right - 2 - age * step, zero - reach * max(-1, min(value, 1)))
            for age, value in enumerate(reversed(self.values))
        ]
        canvas.line(curve, colour, 1)
        canvas.box(curve[0][0] - 1.5, curve[0][1] - 1.5, 3, 3, WHITE)

        seconds = OUTLOOK_STEPS * (game.fewest_frames + game.most_frames) / 2 / 60
        canvas.text(box.x, bottom + 1, f"{seconds:g} seconds ago", FAINT, 5.5)
        canvas.text(right, bottom + 1, "now", FAINT, 5.5, "right")
