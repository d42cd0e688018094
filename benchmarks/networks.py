"""`fast` with places alone, with offsets, and with convolution. Run it again to resume."""

import sys

import pgpong

VARIANTS = {
    "places": {"offsets": (), "pools": (2, 4, 8, 16)},  # Alone, they need finer grids.
    "offsets": {},
    "convolution": {"network": "conv"},
}

if __name__ == "__main__":
    workers = sys.argv[1] if len(sys.argv) > 1 else None
    pgpong.sweep(VARIANTS, seed=101, steps="600k", out="checkpoints/networks", workers=workers)
