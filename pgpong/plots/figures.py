"""Matplotlib figures: making, showing in a notebook, and saving."""

import io
from pathlib import Path

import matplotlib.figure
from matplotlib.colors import LinearSegmentedColormap

from pgpong.options.numbers import Where, path
from pgpong.system.files import check_output, replacing

IMAGES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")

# As in the videos: blue is up, pink is down, green is the agent and orange is its rival.
UP, STAY, DOWN = "#2f9be0", "#f0f0f0", "#e8559f"
PLAYER = "#1d7a34"
LEAN = LinearSegmentedColormap.from_list("lean", [DOWN, STAY, UP])
OUTLOOK = LinearSegmentedColormap.from_list(
    "outlook", ["#b4500a", "#f0a868", STAY, "#7cc87c", PLAYER]
)


class Figure(matplotlib.figure.Figure):
    def _repr_png_(self) -> bytes:
        """A notebook draws a plain figure only if pyplot has been used, and we do without it."""
        data = io.BytesIO()
        self.savefig(data, format="png", dpi=110)
        return data.getvalue()


def output(where: Where) -> Path:
    out = path("--out", where)
    check_output(out, IMAGES)
    return out


def save(figure: Figure, out: Path) -> None:
    with replacing(out) as partial:
        figure.savefig(partial, format=out.suffix[1:].lower(), dpi=110)
