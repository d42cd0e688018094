"""Recording play, to imitate."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pgpong.atari.emulator import Pong
from pgpong.evaluation.agent import Player
from pgpong.evaluation.matches import Match
from pgpong.evaluation.variant import Variant
from pgpong.storage import recordings
from pgpong.storage.recordings import MOST_STEPS, Step
from pgpong.system.errors import PgpongError
from pgpong.system.files import CannotWriteError
from pgpong.system.output import say
from pgpong.system.signals import STOP_SIGNALS, handling

SHORTEST_GAME = 750  # In steps: a little less than 21 serves that are all missed.


class Recorder:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._expected = -1

    def note(self, game: Pong, action: int) -> int:
        """Call this just before a step that is to be kept. It returns the action."""
        if len(self.steps) == MOST_STEPS:
            raise PgpongError(f"The recording stopped at its limit of {MOST_STEPS:,} steps.")
        start = game.steps != self._expected or not game.steps
        self.steps.append(Step.of(game.screen, action, 0, start))
        self._expected = game.steps + 1
        return action

    def reward(self, game: Pong, reward: int) -> None:
        """Call this after each frame."""
        if reward and game.steps + 1 == self._expected:
            self.steps[-1] = self.steps[-1]._replace(reward=reward)

    def cut(self) -> None:
        self._expected = -1


@contextmanager
def recording(out: Path, env: str) -> Iterator[Recorder]:
    """Whatever ends the play, what was played is kept."""
    recordings.check_new(out)
    recorder = Recorder()
    try:
        yield recorder
    finally:
        if recorder.steps:
            _keep(recorder.steps, env, out)
        else:
            say(f"No steps were played, so {out} was not written.")


def _keep(steps: list[Step], env: str, out: Path) -> None:
    """A person may have played for an hour, so if `out` fails, any other place will do."""

    def save(path: Path) -> Path:
        with handling(STOP_SIGNALS, signal.SIG_IGN):  # A second Ctrl-C would lose it all.
            return recordings.save(steps, env, path)

    try:
        return say(f"Wrote {save(out)}: {len(steps):,} steps")
    except CannotWriteError as error:
        problem = f"Cannot write {out}: {error.cause}."
    for folder in _other_folders():
        with suppress(CannotWriteError):
            kept = save(folder / out.name)
            raise PgpongError(f"{problem} The recording is in {kept} instead.")
    raise PgpongError(f"{problem} No other folder would take it, so the recording is lost.")


def _other_folders() -> Iterator[Path]:
    """Home comes first, since a temporary folder may be emptied. Last, ask whoever is there."""
    with suppress(RuntimeError):  # There may be no home.
        yield Path.home()
    with suppress(FileNotFoundError):  # Nor a temporary folder that can be written to.
        yield Path(tempfile.gettempdir())
    with suppress(EOFError):
        while sys.stdin and sys.stdin.isatty():
            answer = input("The recording cannot be saved. Make room, then name a folder for it: ")
            yield Path(os.path.expanduser(answer.strip()))


def record_games(player: Player, seeds: range, variant: Variant, out: Path) -> None:
    recordings.check_length(len(seeds) * SHORTEST_GAME, f"{len(seeds):,} games take at least")
    game = variant.pong()
    with recording(out, variant.env) as recorder:
        for seed in seeds:
            for reward in Match(game, player, seed, lambda action: recorder.note(game, action)):
                recorder.reward(game, reward)
            say(f"Seed {seed}: {game.result}")
