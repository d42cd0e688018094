"""The learners. Each says how to choose a move, and what gradient a batch of play gives."""

from pgpong.learners import actor_critic, dqn, reinforce
from pgpong.loop import Learner

LEARNERS: dict[str, Learner] = {"classic": reinforce, "fast": actor_critic, "dqn": dqn}
