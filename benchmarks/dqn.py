"""DQN whole, and without each of its guards. Run it again to resume."""

import sys

import pgpong

WITHOUT = {
    "dqn": {},
    "without replay": {"replay": 0},
    "without a target network": {"target_every": 0, "double": False},
    "without double Q": {"double": False},
}

if __name__ == "__main__":
    workers = sys.argv[1] if len(sys.argv) > 1 else None
    variants = {name: {"recipe": "dqn"} | flags for name, flags in WITHOUT.items()}
    pgpong.sweep(variants, seed=100, steps="300k", out="checkpoints/q-learning", workers=workers)
