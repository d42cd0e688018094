"""`fast` with places alone, with offsets, and with convolution. Run it again to resume."""

import sys

import pgpong

PLAIN = {"self_play": 0, "average": 0}  # Against the computer, with the weights as they are.
DENSE = PLAIN | {"rate_halves": 50_000, "last_move": True}
VARIANTS = {
    "places": DENSE | {"offsets": (), "pools": (2, 4, 8, 16)},  # Alone, they need finer grids.
    "offsets": DENSE,
    "convolution": PLAIN | {"network": "conv"},
}

if __name__ == "__main__":
    workers = sys.argv[1] if len(sys.argv) > 1 else None
    pgpong.sweep(VARIANTS, seed=101, steps="600k", out="checkpoints/networks", workers=workers)
