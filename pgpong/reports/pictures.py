"""The report's pictures and videos, each as text that can stand in the page."""

import base64
from collections.abc import Sequence

import numpy as np

from pgpong.evaluation.agent import Agent
from pgpong.evaluation.variant import Variant
from pgpong.plots import curves
from pgpong.plots.figures import Figure
from pgpong.plots.weights import weights_figure
from pgpong.storage.history import HEALTH, History
from pgpong.videos.ages import record_ages
from pgpong.videos.video import Clip

SECONDS = 15
DIAGNOSTICS = {  # By the history's column: a title, and how to read it.
    "entropy": ("Entropy", "How undecided the moves are, in bits. At 0 it explores nothing."),
    "value_error": ("Value error", "How far its outlook jumps from step to step, in points."),
    "kl": ("KL", "How far learning from one batch moves the policy, in nats."),
    "clipped": ("Clipped", "The share of moves whose chance one batch shifts past the clip."),
    "length": ("Length", "Steps in a game. It rises with rallies, and falls as wins come sooner."),
}


def _png(figure: Figure) -> str:
    return "data:image/png;base64," + base64.b64encode(figure._repr_png_()).decode()


def learning(history: History) -> dict[str, str]:
    names = [name for name, measure in curves.MEASURES.items() if measure(history)]
    return {name: _png(curves.age_figure(history, name)) for name in names}


def diagnostics(history: History) -> list[tuple[str, str, str]]:
    found = []
    for column, (title, gloss) in DIAGNOSTICS.items():
        table = history.points if column in HEALTH else history.games
        if np.isfinite(table[column]).any():
            found.append((title, gloss, _png(curves.diagnostic_figure(table, column))))
    return found


def weights(agent: Agent) -> str:
    return _png(weights_figure(agent))


def game(agent: Agent) -> str:
    return Clip.of(agent, SECONDS, 0, False, Variant.of(agent))._repr_html_()


def then_and_now(agents: Sequence[Agent]) -> str:
    ends, variant = [agents[0], agents[-1]], Variant.of(agents[-1])
    return Clip.made_by(lambda out: record_ages(ends, out, SECONDS, 0, variant))._repr_html_()
