"""`report`: a run on one page that needs no other file."""

import platform
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

from pgpong import __version__
from pgpong.checkpoint import Checkpoint
from pgpong.evaluation.agent import Agent, ages, find_agent
from pgpong.evaluation.scoring import evaluate, game_seeds
from pgpong.evaluation.variant import Variant
from pgpong.options.checks import FIELDS, in_use, typed
from pgpong.options.numbers import Where, Whole, path
from pgpong.plots.measures import played
from pgpong.reports import pictures
from pgpong.reports.ages import MOST_AGES, compare
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History
from pgpong.system.errors import PgpongError
from pgpong.system.files import check_output, write
from pgpong.system.output import say
from pgpong.training.budget import duration
from pgpong.videos.ages import spread

MARK = '<meta name="generator" content="pgpong">'
LIBRARIES = ("numpy", "ale-py", "gymnasium")


def write_report(run: Where | None, games: Whole, out: Where | None) -> Path:
    saved: Checkpoint | None = None
    if isinstance(run, str) and run == "pretrained":  # It has snapshots, but no history.
        folder, home, history = find_agent(run).parent, Path(), History()
    else:
        found = RunFolder.find(run)
        folder, home, saved = found.path, found.path, found.read()
        history = played(found, History(saved))
    out = home / "report.html" if out is None else path("--out", out)
    check_output(out, (".html", ".htm"))
    if out.exists() and MARK.encode() not in out.read_bytes():
        raise PgpongError(f"{out} was not written by pgpong. Move it away, or give another --out.")

    best = Agent.load(folder)
    agents = spread([*map(Agent.load, ages(folder)[:-1]), best], MOST_AGES)
    count = len(game_seeds(games, 0))
    say(f"Scoring {best} on {count} games of {Variant.of(best)}")
    facts = _describe(best, saved, history) | _measure(best, agents, history, count)

    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True).render(name=folder.resolve().name, **facts)
    write(out, page.encode("utf-8", "replace"))
    return out


def _describe(best: Agent, saved: Checkpoint | None, history: History) -> dict[str, Any]:
    libraries = {name: version(name) for name in LIBRARIES}
    return {
        "best": best,
        "steps": saved["steps"] if saved else best.steps,
        "time": duration(saved["seconds"]) if saved else None,
        "started_from": saved.get("started_from") if saved else None,
        "levelled_off": history.has_levelled_off(),
        "settings": [
            (name, typed(value), FIELDS[name].metadata["gloss"])
            for name, value in in_use(asdict(best.settings)).items()
        ],
        "versions": {"pgpong": __version__, "Python": platform.python_version(), **libraries},
    }


def _measure(best: Agent, agents: list[Agent], history: History, games: int) -> dict[str, Any]:
    """A thread draws the pictures while workers play the games."""
    painter = ThreadPoolExecutor(1)
    try:
        drawn: dict[str, Any] = {
            "learning": painter.submit(pictures.learning, history),
            "diagnostics": painter.submit(pictures.diagnostics, history),
            "weights": painter.submit(pictures.weights, best),
            "game": painter.submit(pictures.game, best),
        }
        if len(agents) > 1:
            drawn["then_and_now"] = painter.submit(pictures.then_and_now, agents)
        score = evaluate(best, games)
        comparison = compare(agents, score, history) if len(agents) > 1 else None
        facts = {name: picture.result() for name, picture in drawn.items()}
    finally:
        painter.shutdown(cancel_futures=True)  # After Ctrl-C, start no more.
    return facts | {"score": str(score).splitlines(), "comparison": comparison}
