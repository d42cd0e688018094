"""An agent's share of the points against scripted players, other agents, and itself by side."""

import argparse

from strangers import STRANGERS

import pgpong
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.evaluation.matches import Duel
from pgpong.system.threads import one_thread

FIRST_SEED = 10_000


def share(agent, other, points):
    table = pgpong.tournament(agent, other, points=points, seed=FIRST_SEED).points
    return f"{table[0, 1] / table.sum():.0%} of {table.sum()} points"


def share_on_the_right(agent, points):
    game, right, left = TwoPlayerPong("ALE/Pong-v5"), 0, 0
    seed = FIRST_SEED
    while right + left < points:
        Duel(game, agent, agent, seed).finish()
        right, left, seed = right + game.won, left + game.lost, seed + 1
    return f"{right / (right + left):.1%} of {right + left} points"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent")
    parser.add_argument("others", nargs="*")
    parser.add_argument("--points", type=int, default=200, help="against each; 0 is none")
    parser.add_argument("--court", type=int, default=0, help="points to play against itself")
    args = parser.parse_args()
    agent = pgpong.load(args.agent)
    if args.points:
        for name, other in (STRANGERS | {name: name for name in args.others}).items():
            print(f"Against {name}: {share(agent, other, args.points)}", flush=True)
    if args.court:
        with one_thread():
            print(f"Against itself, the right wins {share_on_the_right(agent, args.court)}")


if __name__ == "__main__":
    main()
