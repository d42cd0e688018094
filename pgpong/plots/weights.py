"""`weights`: what the agent does, and below that whichever picture suits its network."""

from itertools import islice

from pgpong.convolution import ConvNetwork
from pgpong.drawing import names
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.evaluation.variant import Variant
from pgpong.loop import NETWORKS
from pgpong.plots import behaviour, filters, offsets, units
from pgpong.plots.figures import Figure
from pgpong.sparse import Inputs, InputTable
from pgpong.system.output import printable

STEPS = 1000
WIDTH, ROW = 8.4, 3.1  # Inches.


def seen_in_play(agent: Agent) -> Inputs:
    match = Match(Variant.of(agent).pong(), agent, seed=0)
    assert isinstance(match.player, Agent)
    frames = match.game.most_frames
    moments = islice(match, 0, frames * STEPS, frames)
    return InputTable.of([match.player.actor.inputs for _ in moments]).matrix()


def weights_figure(agent: Agent) -> Figure:
    if issubclass(NETWORKS[agent.settings.network], ConvNetwork):
        draw_weights, rows = filters.draw, 2.3
    else:
        draw_weights, rows = offsets.draw if agent.settings.offsets else units.draw, 1
    answers = behaviour.answers(agent)
    heights = [1, rows] if answers[0].values is None else [1, 1, rows]

    figure = Figure((WIDTH, ROW * sum(heights)), layout="constrained")
    caption = printable(f"{names.own_name(agent)} ({names.summary(agent)})")
    figure.supxlabel(caption, size=9, color="0.3", parse_math=False)
    grid = figure.add_gridspec(len(heights), height_ratios=heights)
    moves, *values, weights = (figure.add_subfigure(grid[row]) for row in range(len(heights)))
    behaviour.draw_moves(moves, answers)
    for part in values:
        behaviour.draw_values(part, answers)
    draw_weights(weights, agent, seen_in_play(agent))
    return figure
