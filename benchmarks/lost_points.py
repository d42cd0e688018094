"""How an agent's points against the computer end, by how often it had hit the ball: [AGENT]."""

import sys
from collections import Counter

from champion import FIRST_SEED
from footage import hits, rallies, record

import pgpong
from pgpong.settings import LONGEST_GAME

GAMES = 30
MOST_HITS = 4  # Longer rallies are counted together.

if __name__ == "__main__":
    agent, won, lost = pgpong.load(*sys.argv[1:]), Counter(), Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + GAMES):
        for rally in rallies(record(agent, LONGEST_GAME, seed)):
            tally = won if rally[-1].reward > 0 else lost
            tally[min(len(hits(rally)), MOST_HITS)] += 1
    for count in range(MOST_HITS + 1):
        print(f"After {count} hits: won {won[count]}, lost {lost[count]}")
