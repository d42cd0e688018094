"""`report`: a run on one page that needs no other file."""

import base64
import platform
from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np

from pgpong import __version__
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.scoring import evaluate, game_seeds
from pgpong.options.checks import FIELDS, in_use, typed
from pgpong.options.numbers import Where, Whole, path
from pgpong.plots.curves import diagnostic_figure, played, score_figure
from pgpong.plots.figures import Figure
from pgpong.plots.weights import weights_figure
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import HEALTH, History
from pgpong.system.errors import PgpongError
from pgpong.system.files import check_output, write
from pgpong.system.output import say
from pgpong.training.budget import duration
from pgpong.videos.video import Clip

MARK = '<meta name="generator" content="pgpong">'
DIAGNOSTICS = {
    "entropy": "How undecided the moves are, in bits. At 0 it explores nothing.",
    "value_error": "How far the agent's estimate of the return jumps from step to step.",
    "kl": "How far learning from one batch moves the policy, in nats.",
    "clipped": "The share of moves whose chance one batch shifts by more than the clip.",
    "length": "Steps in a game. It rises as rallies lengthen, and falls as wins come sooner.",
}


def _png(figure: Figure) -> str:
    return "data:image/png;base64," + base64.b64encode(figure._repr_png_()).decode()


def write_report(run: Where | None, games: Whole, out: Where | None) -> Path:
    folder = RunFolder.find(run)
    saved, out = folder.read(), folder.path / "report.html" if out is None else path("--out", out)
    history, agent = played(folder, History(saved)), Agent.load(folder.path)
    check_output(out, (".html", ".htm"))
    if out.exists() and MARK.encode() not in out.read_bytes():
        raise PgpongError(f"{out} was not written by pgpong. Move it away, or give another --out.")
    say(f"Scoring {agent} on {len(game_seeds(games, 0))} games of {agent.settings.env}")
    score = evaluate(agent, games)

    diagnostics = [
        (name.replace("_", " "), gloss, _png(diagnostic_figure(history, name)))
        for name, gloss in DIAGNOSTICS.items()
        if np.isfinite((history.points if name in HEALTH else history.games)[name]).any()
    ]
    settings = [
        (name, typed(value), FIELDS[name].metadata["gloss"])
        for name, value in in_use(saved["settings"]).items()
    ]
    libraries = {name: version(name) for name in ("numpy", "ale-py", "gymnasium")}
    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True).render(
        name=folder.path.resolve().name,
        agent=agent,
        steps=f"{saved['steps']:,}",
        best_steps=f"{agent.steps:,}",
        time=duration(saved["seconds"]),
        games=f"{len(history.games):,}",
        started_from=saved.get("started_from"),
        score=str(score).splitlines(),
        curves=_png(score_figure({agent.settings.recipe: [history]}, stacked=True)),
        diagnostics=diagnostics,
        weights=_png(weights_figure(agent)),
        video=Clip.of(agent, seconds=30)._repr_html_(),
        settings=settings,
        versions={"pgpong": __version__, "Python": platform.python_version(), **libraries},
    )
    write(out, page.encode("utf-8", "replace"))
    return out
