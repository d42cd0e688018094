"""Recorded play: what was on the court, what the player did, and what came of it."""

import io
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pgpong import frames
from pgpong.frames import COURT, Screen
from pgpong.options.numbers import shown
from pgpong.settings import MOVES
from pgpong.storage import reading
from pgpong.system.errors import PgpongError
from pgpong.system.files import check_output, check_room, unused, write

FORMAT = 1
WANTED = "a recording: an .npz from `record` or `watch`"
SIDE = 160  # Every pixel of the court is kept, so that a recording serves any network.
GREATEST = {  # Each array, and the greatest value that it may hold.
    "pixels": SIDE**2 - 1,
    "counts": 1000,
    "actions": len(MOVES) - 1,
    "rewards": 1,
    "starts": 1,
}
ANY_PONG = r"(ale_py:)?(ALE/)?Pong(Deterministic|NoFrameskip)?-v\d"
MOST_STEPS = 1_000_000  # Eighteen hours of play.
MOST_THINGS = 12  # On the court at once. There are three, but a wrapper may blend two frames.
GAME_BYTES = 100_000  # Room for about one game.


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
    """Refuse a place that a recording cannot go, before anybody plays."""
    check_output(path, (".npz",))
    if os.path.lexists(path):
        raise PgpongError(f"{path} exists, and a recording is never replaced. Give another --out.")
    check_room(path, GAME_BYTES)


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
    path = unused(path) if os.path.lexists(path) else path
    write(path, data.getvalue())
    return path


@dataclass
class Recording:
    """A file's arrays, once they have been found sound. It may have been made by hand."""

    path: Path
    env: str
    arrays: dict[str, NDArray[Any]]

    @classmethod
    def read(cls, path: Path) -> Self:
        saved = reading.read(path, WANTED)
        if not (isinstance(saved, dict) and saved.keys() & GREATEST.keys()):
            raise PgpongError(f"{path} is not {WANTED}.")
        if "format" in saved and _only_value(saved["format"]) not in (FORMAT, str(FORMAT)):
            raise PgpongError(f"{path} is not a recording of format {FORMAT}. Upgrade pgpong.")
        for name in ("format", "env", *GREATEST):
            if not isinstance(saved.get(name), np.ndarray):
                raise PgpongError(f"{path} is not a whole recording: it has no array {name!r}.")
        env = _only_value(saved["env"])
        if not (isinstance(env, str) and re.fullmatch(ANY_PONG, env)):
            raise PgpongError(
                f"{path} is not of Pong: its 'env' is {shown(env)}, not an id such as ALE/Pong-v5."
            )
        steps = saved["actions"].size
        if not steps:
            raise PgpongError(f"{path} is empty: it has no steps. Record it again.")
        check_length(steps, f"{path} has")
        try:
            arrays = {name: _whole_numbers(name, saved[name]) for name in GREATEST}
            _check_agreement(arrays)
        except ValueError as error:
            raise PgpongError(f"{path} cannot be used: {error}.") from None
        return cls(path, env.removeprefix("ale_py:"), arrays)

    def __len__(self) -> int:
        return len(self.arrays["actions"])

    def stretches(self) -> list[list[Step]]:
        """Its stretches of unbroken play."""
        lit = np.split(self.arrays["pixels"].view(np.uint16), self.arrays["counts"].cumsum()[:-1])
        columns = [self.arrays[name].tolist() for name in ("actions", "rewards", "starts")]
        stretches: list[list[Step]] = []
        for number, step in enumerate(map(Step, lit, *columns, strict=True)):
            # The inputs pair each thing with every other, so a court of noise would take hours.
            if (things := len(frames.spots(frames.court(step.screen())))) > MOST_THINGS:
                raise PgpongError(
                    f"{self.path} cannot be used: at step {number:,}, 'pixels' shows {things} "
                    "separate things, and Pong has a ball and two paddles."
                )
            if step.start or not stretches:
                stretches.append([])
            stretches[-1].append(step)
        return stretches


def load(path: Path) -> list[list[Step]]:
    return Recording.read(path).stretches()


def check_length(steps: int, subject: str) -> None:
    if steps > MOST_STEPS:
        raise PgpongError(f"{subject} {steps:,} steps, and the limit is {MOST_STEPS:,}. Use fewer.")


def _only_value(array: Any) -> Any:
    """None unless it is an array of one."""
    return array.item() if isinstance(array, np.ndarray) and array.size == 1 else None


def _whole_numbers(name: str, array: NDArray[Any]) -> NDArray[np.int16]:
    """Any dtype will do if its values are right: Gymnasium's rewards, for one, are floats."""
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name!r} holds text, not numbers")
    if array.ndim != 1:
        raise ValueError(f"{name!r} has shape {array.shape}, and should be one row of numbers")
    least, greatest = -1 if name == "rewards" else 0, GREATEST[name]
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.int16)  # What does not fit comes out changed, and is caught here.
    wrong = (whole != array) | (whole < least) | (whole > greatest)
    if wrong.any():
        first = wrong.argmax()
        raise ValueError(
            f"{name}[{first}] is {array[first]}, not a whole number from {least} to {greatest}"
        )
    return whole


def _check_agreement(arrays: dict[str, NDArray[np.int16]]) -> None:
    steps, pixels, counts = len(arrays["actions"]), arrays["pixels"], arrays["counts"]
    for name in ("counts", "rewards", "starts"):
        if len(arrays[name]) != steps:
            raise ValueError(f"{name!r} has {len(arrays[name]):,} steps, and 'actions' {steps:,}")
    if counts.sum() != len(pixels):
        raise ValueError(f"'counts' adds up to {counts.sum():,}, but 'pixels' has {len(pixels):,}")
    if np.count_nonzero(counts) < steps / 2:
        raise ValueError("'counts' is 0 at most steps, so there is no play to see")
