"""Score an agent in stock Gymnasium, with none of pgpong's own emulator or scoring."""

import argparse
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import gymnasium as gym
from threadpoolctl import threadpool_limits

import pgpong
from pgpong.evaluation.intervals import with_margin


def make(env_id, max_pooled):
    if max_pooled:
        return gym.wrappers.MaxAndSkipObservation(gym.make(f"ale_py:{env_id}", frameskip=1), 4)
    return gym.make(f"ale_py:{env_id}")


def play(name, env_id, max_pooled, seed):
    agent, score, over, cut_short = pgpong.load(name, seed=seed), 0, False, False
    with threadpool_limits(1), make(env_id, max_pooled) as env:
        frame, _ = env.reset(seed=seed)
        while not (over or cut_short):
            frame, reward, over, cut_short, _ = env.step(agent.act(frame))
            score += reward
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="pretrained")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--env", default="ALE/Pong-v5")
    parser.add_argument("--max-pooled", action="store_true", help="as most papers show frames")
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        seeds = range(args.seed, args.seed + args.games)
        scores = list(pool.map(partial(play, args.agent, args.env, args.max_pooled), seeds))
    won, median = sum(score > 0 for score in scores), statistics.median(scores)
    print(f"{args.env}: {with_margin(scores)}, median {median:+g}, won {won} of {len(scores)}")


if __name__ == "__main__":
    main()
