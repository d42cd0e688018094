"""Recorded play: what was on the court, what the player did, and what came of it."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pgpong.frames import Screen
from pgpong.settings import MOVES
from pgpong.storage import reading
from pgpong.system.errors import PgpongError
from pgpong.system.files import check_output, unused, write

FORMAT = 1
COURT = slice(34, 194)  # Every pixel of it, so that a recording serves any network.
SIDE = 160
KEYS = ("format", "env", "pixels", "counts", "actions", "rewards", "starts")


class Step(NamedTuple):
    lit: NDArray[np.uint16]  # The court's lit pixels before the move, numbered along the rows.
    action: int  # Gymnasium's.
    reward: int
    start: bool  # Whether it begins a stretch: what went before is not its past.

    @classmethod
    def of(cls, screen: Screen, action: int, reward: int, start: bool) -> Self:
        lit = (screen[COURT] != screen.item(12, 80)).ravel().nonzero()[0]
        return cls(lit.astype(np.uint16), action, reward, start)

    def screen(self) -> Screen:
        screen = np.zeros((210, SIDE), np.uint8)
        screen[COURT].reshape(-1)[self.lit] = 1
        return screen


def check_new(path: Path) -> None:
    check_output(path, (".npz",))
    if path.exists():
        raise PgpongError(f"{path} exists, and a recording is never replaced. Give another --out.")


def save(steps: list[Step], env: str, path: Path) -> Path:
    """Write to `path`, or beside it if that has been taken meanwhile. Return where."""
    lit, actions, rewards, starts = zip(*steps, strict=True)
    data = io.BytesIO()
    np.savez_compressed(
        data,
        format=FORMAT,
        env=env,
        pixels=np.concatenate(lit),
        counts=np.array([len(pixels) for pixels in lit], np.uint16),
        actions=np.array(actions, np.uint8),
        rewards=np.array(rewards, np.int8),
        starts=np.array(starts),
    )
    path = unused(path) if path.exists() else path
    write(path, data.getvalue())
    return path


def load(path: Path) -> list[list[Step]]:
    """The recording's stretches of unbroken play."""
    wanted = "a recording: an .npz from `record` or `watch`"
    saved = reading.read(path, wanted)
    if not (isinstance(saved, dict) and all(isinstance(saved.get(k), np.ndarray) for k in KEYS)):
        raise PgpongError(f"{path} is not {wanted}.")
    if saved["format"].tolist() != FORMAT:
        raise PgpongError(f"{path} is not a recording of format {FORMAT}. Upgrade pgpong.")
    if not saved["actions"].size:
        raise PgpongError(f"{path} is empty: it has no steps. Record it again.")
    if not _is_sound(*(saved[key] for key in KEYS[2:])):
        raise PgpongError(f"{path} is damaged: its arrays do not agree. Record it again.")
    return list(_stretches(saved))


def _is_sound(pixels: Any, counts: Any, actions: Any, rewards: Any, starts: Any) -> bool:
    ranges = [(pixels, 0, SIDE**2 - 1), (counts, 0, 1000), (actions, 0, len(MOVES) - 1)]
    return (
        all(
            a.ndim == 1 and a.dtype.kind in "biu" and ((low <= a) & (a <= high)).all()
            for a, low, high in [*ranges, (rewards, -1, 1), (starts, 0, 1)]
        )
        and len(counts) == len(actions) == len(rewards) == len(starts)
        and counts.sum() == len(pixels) > 0
    )


def _stretches(saved: dict[str, Any]) -> Iterator[list[Step]]:
    lit = np.split(saved["pixels"].astype(np.uint16), saved["counts"].astype(int).cumsum()[:-1])
    stretch: list[Step] = []
    for step in map(Step, lit, *(saved[key].tolist() for key in KEYS[4:]), strict=True):
        if step.start and stretch:
            yield stretch
            stretch = []
        stretch.append(step)
    yield stretch
