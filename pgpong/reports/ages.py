"""A few ages of one run, measured against the computer and against each other."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pgpong.drawing import names
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.scoring import Score, evaluate
from pgpong.evaluation.tournament import Tournament, tournament
from pgpong.storage.history import History

MOST_AGES = 4  # Six pairs. A point between two good agents takes hundreds of steps.


class Row(NamedTuple):
    age: str
    score: str
    rating: str
    points: list[tuple[int, int] | None]  # Won and lost against each age; None against itself.


class Comparison(NamedTuple):
    rows: list[Row]
    tournament: Tournament
    score_title: str
    score_method: str


def compare(agents: Sequence[Agent], best: Score, history: History) -> Comparison:
    """The effort grows with the number of games in `best`, the score of the run's best agent."""
    games = len(best.scores)
    table = tournament(agents, points=max(2, games // 4))
    if history.has_points:
        scores = [training_score(history, agent.steps) for agent in agents]
        title = "Training score"
        method = "Training tries out moves, so it scores below the games above."
    else:
        few = math.ceil(games / 10)
        played = [best if agent is best.agent else evaluate(agent, few) for agent in agents]
        scores = [float(np.mean(score.scores)) for score in played]
        title = "Score"
        method = f"Scores are means of whole games: {games} for the best agent, {few} for the rest."

    rows = []
    for i, (agent, score) in enumerate(zip(agents, scores, strict=True)):
        won, lost = table.points[i].tolist(), table.points[:, i].tolist()
        points = [None if i == j else (won[j], lost[j]) for j in range(len(agents))]
        rows.append(Row(names.age(agent.steps), f"{score:+.1f}", table.rating_text(i), points))
    return Comparison(rows, table, title, method)


def training_score(history: History, steps: int) -> float:
    """Before the first row of points that has any, that row's."""
    scored = history.shares()[1] > 0
    return float(np.interp(steps, history.points["steps"][scored], history.scores()[scored]))
