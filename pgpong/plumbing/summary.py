"""The end of a sweep: a table, a CSV and curves."""

import csv
import io
import math
import statistics
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.files import write
from pgpong.plumbing.folder import RunFolder
from pgpong.plumbing.history import History
from pgpong.plumbing.matches import with_margin
from pgpong.plumbing.trials import read_score

HEADER = ["variant", "seed", "steps", "score", "games", "steps_to_win", "seconds_to_win"]


def refuse_to_overwrite(out: Path) -> None:
    sheet, picture = out / "results.csv", out / "curves.png"
    start = ",".join(HEADER).encode("utf-8-sig") + b"\r\n"
    if not (sheet.exists() and sheet.read_bytes().startswith(start)):
        for path in (sheet, picture):
            if path.exists():
                raise PgpongError(f"{path} is not as a sweep left it. Move it, or change --out.")


def summarise(folders: dict[str, list[Path]], out: Path) -> None:
    from pgpong.pictures import curves

    table = Table("Variant", "Score", "Each seed", "Steps to win", "Seconds", box=box.MARKDOWN)
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow(HEADER)
    histories: dict[str, list[History]] = {}
    for name, group in folders.items():
        scores, wins = [], []
        for folder in group:
            saved, score = RunFolder(folder).read(), read_score(folder)
            history = History(saved["history"])
            game = history.beats_computer()
            win = (
                ()
                if game is None
                else (int(history["steps"][game]), round(history["seconds"][game], 1))
            )
            text = "'" + name if name.lstrip().startswith(tuple("=+-@")) else name  # Not a formula.
            facts = [saved["settings"]["seed"], saved["steps"], score["mean"], score["games"]]
            rows.writerow([text, *facts, *(win or ("", ""))])
            scores.append(score["mean"])
            wins.append(win or (math.inf, math.inf))
            histories.setdefault(name, []).append(history)
        medians = map(statistics.median, zip(*wins, strict=True))
        each = " ".join(f"{score:+.1f}" for score in scores)
        table.add_row(
            name,
            with_margin(scores),
            each,
            *(f"{m:,.0f}" if m < math.inf else "-" for m in medians),
        )

    console = Console(markup=False, highlight=False, emoji=False, width=200)
    console.print(table)
    console.print("Score: the mean over seeds, with its 95% interval.")
    console.print("To win: the median, until 30 training games in a row averaged above 0.")
    write(out / "results.csv", sheet.getvalue().encode("utf-8-sig"))
    console.print(f"Wrote {out / 'results.csv'}")
    if played := {
        name: some for name, group in histories.items() if (some := [h for h in group if len(h)])
    }:
        curves.save(curves.score_figure(played), out / "curves.png")
        console.print(f"Wrote {out / 'curves.png'}")
