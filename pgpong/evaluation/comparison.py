"""Several agents on the same games, each beside the first."""

import statistics
from collections.abc import Sequence
from typing import Any

from pgpong.evaluation.intervals import interval, with_margin
from pgpong.evaluation.scoring import Score, differences
from pgpong.system.output import table


def as_dicts(scores: Sequence[Score]) -> list[dict[str, Any]]:
    rows = [scores[0].as_dict()]
    for score in scores[1:]:
        gaps = differences(score, scores[0])
        mean = round(statistics.fmean(gaps), 3)
        rows.append(score.as_dict() | {"difference": mean, "difference_interval": interval(gaps)})
    return rows


def as_text(scores: Sequence[Score]) -> str:
    rows = []
    for score in scores:
        facts = score.as_dict()
        won = f"{facts['won']} of {facts['games']}"
        cut = f", {facts['truncated']} stopped by the clock" * bool(facts["truncated"])
        gap = "" if score is scores[0] else with_margin(differences(score, scores[0]))
        rows.append([repr(score.agent), with_margin(score.scores), won + cut, gap])
    heads = ["Agent", "Mean score", "Won", "Difference from the first"]
    return f"{table(heads, rows)}\n{scores[0].method}, the same for each. ± is a 95% interval."
