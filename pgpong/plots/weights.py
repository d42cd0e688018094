"""`weights`: the picture that suits the network, and the play that such pictures are made from."""

from itertools import islice

from pgpong.atari.emulator import Pong
from pgpong.convolution import ConvNetwork
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.loop import NETWORKS
from pgpong.plots import filters, offsets, units
from pgpong.plots.figures import Figure
from pgpong.sparse import InputTable

STEPS = 1000


def weights_figure(agent: Agent) -> Figure:
    game = Pong(agent.settings.env)
    match = Match(game, agent, seed=0)
    assert isinstance(match.player, Agent)
    moments = islice(match, 0, game.most_frames * STEPS, game.most_frames)
    seen = InputTable.of([match.player.actor.inputs for _ in moments])
    if issubclass(NETWORKS[agent.settings.network], ConvNetwork):
        return filters.figure(agent, seen)
    return offsets.figure(agent, seen) if agent.settings.offsets else units.figure(agent, seen)
