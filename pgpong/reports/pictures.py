"""The report's pictures and videos, each as text that can stand in the page.

Matplotlib takes a second or two to import. That is left to the functions, which run during play.
"""

import base64
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pgpong.evaluation.agent import Agent
from pgpong.evaluation.variant import Variant
from pgpong.plots.measures import MEASURES
from pgpong.storage.history import HEALTH, History
from pgpong.videos.ages import record_ages
from pgpong.videos.video import Clip, record

if TYPE_CHECKING:
    from pgpong.plots.figures import Figure

SECONDS = 12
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
    from pgpong.plots.curves import age_figure

    names = [name for name, measure in MEASURES.items() if measure(history)]
    return {name: _png(age_figure(history, name)) for name in names}


def diagnostics(history: History) -> list[tuple[str, str, str]]:
    from pgpong.plots.curves import diagnostic_figure

    found = []
    for column, (title, gloss) in DIAGNOSTICS.items():
        table = history.points if column in HEALTH else history.games
        if np.isfinite(table[column]).any():
            found.append((title, gloss, _png(diagnostic_figure(table, column))))
    return found


def weights(agent: Agent) -> str:
    from pgpong.plots.weights import weights_figure

    return _png(weights_figure(agent))


def game(agent: Agent) -> str:
    variant = Variant.of(agent)
    caption = "The agent has the green paddle, and the computer the orange one."
    return Clip.made_by(lambda out: record(agent, out, SECONDS, 0, variant), caption)._repr_html_()


def then_and_now(agents: Sequence[Agent]) -> str:
    ends, variant = [agents[0], agents[-1]], Variant.of(agents[-1])
    caption = "Each plays its own game against the computer."
    clip = Clip.made_by(lambda out: record_ages(ends, out, SECONDS, 0, variant), caption)
    return clip._repr_html_()
