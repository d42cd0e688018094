"""Three teachers to imitate: a good one, and two whose moves come 200 ms late."""

from collections import deque

import numpy as np

import pgpong
from pgpong import checkpoint, loop, play, policy
from pgpong.atari.emulator import Pong
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.evaluation.recording import record_games, recording
from pgpong.evaluation.variant import Variant
from pgpong.learners import actor_critic
from pgpong.settings import Settings

ENV, DELAY, FIVE_MINUTES, PRACTICE = Settings.env, 3, 5 * 60 * 15, 100_000  # In steps.


class Late:
    """An agent whose moves arrive late."""

    def __init__(self, agent):
        self.agent = agent

    def reset(self):
        self.agent.reset()
        self.moves = deque([0] * DELAY)

    def act(self, frame):
        self.moves.append(self.agent.act(frame))
        return self.moves.popleft()


class LatePong(Pong):
    """The same delay, for an agent to practise with."""

    def start(self, rng):
        super().start(rng)
        self.moves = deque([0] * DELAY)

    def step(self, action):
        self.moves.append(action)
        reward = super().step(self.moves.popleft())
        self.last_action = action  # As in `Late`, the agent remembers the move that it asked for.
        return reward


def practised():
    """Like a person, it has always been slow, and has learned to allow for that."""
    settings = Settings(seed=1000, rate_halves=50_000, average=0, last_move=True)
    run, rng = loop.Run.start(settings, actor_critic), np.random.default_rng(0)
    games = [LatePong(ENV) for _ in range(run.settings.games)]
    for game in games:
        game.start(rng)

    def choose(outputs):
        return policy.sample(actor_critic.chances(outputs, run.settings, run.steps), rng)

    def play_batch(run):
        for game in games:
            if game.over:
                game.start(rng)
        actor = play.Actor(run.settings, run.network, choose)
        return [play.play(game, actor, run.settings.rollout) for game in games]

    for _ in loop.train(run, actor_critic, play_batch):
        if run.steps >= PRACTICE:
            return Agent(checkpoint.for_playing(run), "practised")


def record_late(agent, out):
    print(f"The {out.stem} teacher: {pgpong.evaluate(Late(agent))}")
    game = Pong(ENV)
    with recording(out, ENV) as recorder:
        for seed in range(1000):
            for reward in Match(game, Late(agent), seed, lambda move: recorder.note(game, move)):
                recorder.reward(game, reward)
                if len(recorder.steps) == FIVE_MINUTES:
                    return


TEACHERS = {  # Each writes its recording.
    "good": lambda out: record_games(pgpong.load(), range(1000, 1005), Variant(ENV), out),
    "practised": lambda out: record_late(practised(), out),
    "unpractised": lambda out: record_late(pgpong.load(), out),
}
