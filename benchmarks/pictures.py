"""Redraw the pictures in docs/images that are just what a command writes."""

import argparse
from pathlib import Path

from PIL import Image

from pgpong.cli.main import main as pgpong

IMAGES = Path(__file__).parents[1] / "docs/images"
COMMANDS = {
    "pong.gif": "record pretrained --highlights --seconds 15",
    "weights.png": "weights pretrained/snapshots/000010001866.pkl",
    "gridworld.gif": "gridworld",
}


def draw(name, *words):
    out = IMAGES / name
    if pgpong([*words, "--out", str(out)]):
        raise SystemExit(f"Could not draw {name}")
    if out.suffix == ".png":  # It is smaller so, and looks the same.
        Image.open(out).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(out)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conv", metavar="RUN", help="a --network conv run, to redraw filters.png")
    conv = parser.parse_args().conv
    for name, command in COMMANDS.items():
        draw(name, *command.split())
    if conv:
        draw("filters.png", "weights", conv)


if __name__ == "__main__":
    main()
