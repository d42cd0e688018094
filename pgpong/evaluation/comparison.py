"""Several agents on the same games, each beside the first."""

import statistics
from collections.abc import Sequence
from typing import Any

from pgpong.evaluation.agent import Agent
from pgpong.evaluation.intervals import Fingerprints, interval, with_margin
from pgpong.evaluation.matches import describe
from pgpong.evaluation.scoring import Score
from pgpong.system.output import table

HEADS = ["Agent", "Mean score", "Won", "Difference from the first"]


def differences(score: Score, first: Score) -> tuple[list[int], Fingerprints]:
    """Game by game, since the two had the same seeds. One is a copy only if both games are."""
    gaps = [ours - theirs for ours, theirs in zip(score.scores, first.scores, strict=True)]
    return gaps, [*zip(score.evidence, first.evidence, strict=True)]


def as_dicts(scores: Sequence[Score]) -> list[dict[str, Any]]:
    rows = [scores[0].as_dict()]
    for score in scores[1:]:
        gaps, fingerprints = differences(score, scores[0])
        difference = {
            "difference": round(statistics.fmean(gaps), 3),
            "difference_interval": interval(gaps, fingerprints),
        }
        rows.append(score.as_dict() | difference)
    return rows


def as_text(scores: Sequence[Score]) -> str:
    rows = [_row(score, scores[0]) for score in scores]
    footnote = f"{scores[0].method}, the same for each. ± is a 95% interval, from distinct games."
    return f"{table(HEADS, rows)}\n{footnote}"


def _row(score: Score, first: Score) -> list[str]:
    facts, name = score.as_dict(), describe(score.agent)
    if isinstance(score.agent, Agent) and score.agent.sample:
        name += f", {score.agent.manner}"
    won = f"{facts['won']} of {facts['games']}"
    if facts["truncated"]:
        won += f", {facts['truncated']} stopped by the clock"
    if facts["distinct_games"] < facts["games"]:
        won += f", only {facts['distinct_games']} distinct"
    gap = "" if score is first else with_margin(*differences(score, first))
    return [name, with_margin(score.scores, score.evidence), won, gap]
