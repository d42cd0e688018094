"""`report`: a run on one page that needs no other file."""

import base64
import io
import platform
from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np
from matplotlib.figure import Figure

from pgpong import __version__
from pgpong.pictures.curves import diagnostic_figure, played, score_figure
from pgpong.pictures.units import units_figure
from pgpong.pictures.video import Clip
from pgpong.plumbing.agents import Agent, Where
from pgpong.plumbing.budget import duration
from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.files import write
from pgpong.plumbing.folder import RunFolder
from pgpong.plumbing.history import History
from pgpong.plumbing.matches import evaluate
from pgpong.plumbing.options import FIELDS, in_use

MARK = '<meta name="generator" content="pgpong">'
DIAGNOSTICS = {
    "entropy": "How undecided the moves are, in bits: 1 is a coin toss, and 0 explores nothing.",
    "value_error": "How much the agent's estimate of the return is surprised from step to step.",
    "length": "Steps in a game. It rises as rallies lengthen, and falls as wins come sooner.",
}


def _png(figure: Figure) -> str:
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=130)
    return "data:image/png;base64," + base64.b64encode(data.getvalue()).decode()


def write_report(run: Where | None, games: int = 30) -> Path:
    folder = RunFolder.find(run)
    saved, out = folder.read(), folder.path / "report.html"
    history, agent = played(folder, History(saved["history"])), Agent.load(folder.path)
    if out.exists() and MARK.encode() not in out.read_bytes():
        raise PgpongError(f"{out} was not written by pgpong. Move it away first.")
    print(f"Scoring {agent}", flush=True)
    score = evaluate(agent, games, env=agent.settings.env)

    diagnostics = [
        (
            name.replace("_", " "),
            gloss,
            _png(diagnostic_figure(history, name, name.replace("_", " "))),
        )
        for name, gloss in DIAGNOSTICS.items()
        if np.isfinite(history[name]).any()
    ]
    settings = [
        (name, value, FIELDS[name].metadata["gloss"])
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
        games=f"{len(history):,}",
        started_from=saved.get("started_from"),
        score=str(score).splitlines(),
        curves=_png(score_figure({agent.settings.recipe: [history]}, stacked=True)),
        diagnostics=diagnostics,
        weights=_png(units_figure(agent, columns=3)),
        video=Clip.of(agent, seconds=30)._repr_html_(),
        settings=settings,
        versions={"pgpong": __version__, "Python": platform.python_version(), **libraries},
    )
    write(out, page.encode("utf-8", "replace"))
    return out
