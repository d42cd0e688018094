"""What is said of the Q-table, in the terminal and in a GIF alike."""

from collections.abc import Iterator

from pgpong.gridworld import q_learning, world
from pgpong.gridworld.q_learning import Update
from pgpong.gridworld.world import MOVES, SQUARES, START, Table
from pgpong.settings import GridSettings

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
    alpha, gamma = settings.alpha, settings.gamma
    entry = f"Q({SQUARES[u.square]}, {list(MOVES)[u.move]})"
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
