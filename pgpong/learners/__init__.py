"""The learners. Each says how to choose a move, and what gradient a batch of play gives."""

from importlib import import_module
from typing import cast

from pgpong.loop import Learner

FILES = {  # recipe: its file in this folder
    "fast": "actor_critic",
    "classic": "reinforce",
    "dqn": "dqn",
}
LEARNERS = {
    name: cast(Learner, import_module(f"{__name__}.{file}")) for name, file in FILES.items()
}
