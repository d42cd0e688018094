"""From each format to the next. Settings that a file lacks are filled in on loading."""

from typing import Any

import numpy as np

from pgpong import inputs
from pgpong.checkpoint import Checkpoint
from pgpong.frames import Frame
from pgpong.learners import replay
from pgpong.self_play import League
from pgpong.settings import Settings
from pgpong.sparse import InputTable
from pgpong.storage.history import DUEL_COLUMNS

SIDE = 80
NOTHING = 2 * SIDE * SIDE  # Format 1 filled up its lists of changed pixels with this.
GAME_COLUMNS = 9


def from_format_1(saved: Checkpoint) -> Checkpoint:
    """Its games gain two empty columns, and stand in for the record of points that it lacks."""
    saved = saved | {"format": 2}
    games = saved.get("history")
    if isinstance(games, np.ndarray) and games.shape[1:] == (GAME_COLUMNS,):
        games = np.pad(games.astype(float), ((0, 0), (0, 2)), constant_values=np.nan)
        saved |= {"history": games, "points": games[:, [0, 1, 3, 4, 7, 8, 9, 10]]}
    return saved


def from_format_2(saved: Checkpoint) -> Checkpoint:
    """A run gains an empty league, and has no mean of its weights."""
    saved = saved | {"format": 3}
    if "optimiser" in saved:
        duels = np.empty((0, len(DUEL_COLUMNS)))
        saved |= {"learning_weights": None, "league": vars(League()), "duels": duels}
    return saved


def with_replay_of_inputs(saved: Checkpoint) -> Checkpoint:
    """Format 1's replay held changed pixels. This takes seconds, so it waits for a resume."""
    old = saved["memory"].get("replay")
    if not (isinstance(old, list) and len(old) == 5):
        return saved
    settings = Settings(**saved["settings"])
    changes, side, reward, discount, later = old
    seen, seen_later = (_encode(rows, saved["steps"], settings) for rows in (changes, later))
    steps = replay.Transitions(seen, (side < 0).astype(np.intp), reward, discount, seen_later)
    return saved | {"memory": saved["memory"] | {"replay": replay.as_arrays(steps)}}


def _encode(changes: Any, steps: int, settings: Settings) -> InputTable:
    encoder, tables = inputs.encoder(settings), []
    for start in range(0, len(changes), 4096):
        rows = []
        for slot, row in enumerate(changes[start : start + 4096], start):
            pixels = np.zeros(NOTHING + 1, bool)
            pixels[row] = slot < steps  # The other slots have not been filled yet.
            appeared, vanished = pixels[:-1].reshape(2, SIDE, SIDE)
            rows.append(encoder.encode(now=Frame(appeared), before=Frame(vanished)))
        tables.append(InputTable.of(rows))
    return InputTable.join(tables)
