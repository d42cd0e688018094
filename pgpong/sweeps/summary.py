"""The end of a sweep: a table, a CSV and curves."""

import csv
import io
import itertools
import math
import statistics
from pathlib import Path

from pgpong.evaluation.intervals import with_margin
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import RECENT_POINTS, History
from pgpong.sweeps.plan import Trial
from pgpong.sweeps.trials import read_score
from pgpong.system.files import write
from pgpong.system.output import printable, say, table

HEADER = ["variant", "seed", "steps", "score", "games", "steps_to_win", "seconds_to_win"]


def summarise(trials: list[Trial], out: Path) -> None:
    from pgpong.plots import curves, figures

    lines, sheet = [], io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(HEADER)
    histories: dict[str, list[History]] = {}
    for name, group in itertools.groupby(trials, lambda trial: trial.variant):
        scores, wins = [], []
        for trial in group:
            saved, score = RunFolder(trial.folder).read(), read_score(trial.folder)
            history = History(saved)
            win = _first_win(history)
            text = "'" + name if name.lstrip().startswith(tuple("=+-@")) else name  # Not a formula.
            facts = [saved["settings"]["seed"], saved["steps"], score["mean"], score["games"]]
            rows.writerow([printable(text), *facts, *(win or ("", ""))])
            scores.append(score["mean"])
            wins.append(win or (math.inf, math.inf))
            if history.has_points:
                histories.setdefault(name, []).append(history)
        medians = map(statistics.median, zip(*wins, strict=True))
        each = " ".join(f"{score:+.1f}" for score in scores)
        to_win = [f"{median:,.0f}" if median < math.inf else "-" for median in medians]
        lines.append([name, with_margin(scores), each, *to_win])

    say(table(["Variant", "Score", "Each seed", "Steps to win", "Seconds"], lines))
    say("Score: the mean over seeds, with its 95% interval.")
    say(f"To win: the median, until most of the last {RECENT_POINTS} points in training were won.")
    data = sheet.getvalue().encode("utf-8-sig")
    _keep_earlier(out, data)
    write(out / "results.csv", data)
    say(f"Wrote {out / 'results.csv'}")
    if histories:
        figures.save(curves.score_figure(histories), out / "curves.png")
        say(f"Wrote {out / 'curves.png'}")


def _first_win(history: History) -> tuple[int, float] | None:
    """The steps and the seconds until it won most of its recent points."""
    if (row := history.beats_computer()) is None:
        return None
    return int(history.points["steps"][row]), round(history.points["seconds"][row], 1)


def _keep_earlier(out: Path, results: bytes) -> None:
    """Another sweep's results, or ones that have been edited, are given a number."""
    sheet, picture = out / "results.csv", out / "curves.png"
    if sheet.exists() and sheet.read_bytes() == results:
        return
    n = next(
        n
        for n in itertools.count(1)
        if not [*out.glob(f"results-{n}.*"), *out.glob(f"curves-{n}.*")]
    )
    for old in filter(Path.exists, (sheet, picture)):
        say(f"The earlier {old.name} is now {old.rename(old.with_stem(f'{old.stem}-{n}'))}")
