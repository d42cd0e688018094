"""Saliency: how hard each thing that the agent saw pushed it up or down."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from pgpong import inputs
from pgpong.atari.emulator import Pong
from pgpong.drawing.court import Thing
from pgpong.evaluation.agent import Agent
from pgpong.frames import COURT, PIXELS, STRIDE
from pgpong.sparse import Floats, Inputs

NUDGE = 1e-6

type Cause = frozenset[int]  # One `Thing`, or two: then it is the gap between them.


def directions(agent: Agent) -> Floats:
    """For each move, 1 if it goes up, -1 if it goes down, or else 0."""
    return np.array([m.startswith("up") - m.startswith("down") for m in agent.settings.moves])


def lean(agent: Agent, outputs: Floats) -> Floats:
    """How much UP is preferred to DOWN."""
    preferred: Floats = agent.learner.preferences(outputs) @ directions(agent)
    return preferred


def pushes(agent: Agent) -> Floats:
    """For each input that is on, gradient × input of `lean`. They add up to `lean` itself.

    Each input is nudged in turn, which serves for any network.
    """
    x = agent.actor.inputs
    nudged = x.values * (1 - NUDGE * np.eye(len(x.columns) + 1, len(x.columns)))
    leans = lean(agent, agent.network.forward(Inputs(x.columns, nudged))[1])
    push: Floats = (leans[-1] - leans[:-1]) / NUDGE
    return push


def by_cause(agent: Agent, game: Pong) -> dict[Cause, float]:
    """The pushes, gathered by what turned each input on. Causes that share one split its push."""
    causes, columns = _causes(agent, game), agent.actor.inputs.columns
    totals: dict[Cause, float] = defaultdict(float)
    if len(columns):
        for column, push in zip(columns.tolist(), pushes(agent).tolist(), strict=True):
            # An input that nothing on the screen turned on is the paddle's own last move.
            sharers = causes.get(column, [frozenset([Thing.RIGHT_PADDLE])])
            for cause in sharers:
                totals[cause] += push / len(sharers)
    return totals


def _causes(agent: Agent, game: Pong) -> dict[int, list[Cause]]:
    """For each input that the screen turned on, what did so."""
    actor, causes = agent.actor, defaultdict(list)
    assert actor.now is not None
    screens = np.array([game.screen, game.last_screen])
    colours = screens[:, COURT][:, STRIDE - 1 :: STRIDE, ::STRIDE]  # As `frames.court` samples.

    pixels = actor.encoder.pixels(actor.now, actor.before)
    things = colours.reshape(2 * PIXELS)[pixels].tolist()
    for thing, columns in zip(things, actor.encoder.places[pixels].tolist(), strict=True):
        for column in columns:
            causes[column].append(frozenset([thing]))

    if agent.settings.offsets:
        frames = enumerate((actor.now, actor.before))
        things = [colours.item(age, y, x) for age, frame in frames for x, y in frame.spots]
        cells = actor.encoder.offsets[inputs.pairs(actor.now, actor.before)].tolist()
        for pair, columns in zip(combinations(things, 2), cells, strict=True):
            for column in columns:
                causes[column].append(frozenset(pair))
    return causes
