"""Recording play, to imitate."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pgpong.atari.emulator import Pong
from pgpong.evaluation.agent import Player
from pgpong.evaluation.matches import Match
from pgpong.storage import recordings
from pgpong.storage.recordings import Step
from pgpong.system.output import say


class Recorder:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._expected = -1

    def note(self, game: Pong, action: int) -> int:
        """Call this just before a step that is to be kept. It returns the action."""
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
            say(f"Wrote {recordings.save(recorder.steps, env, out)}: {len(recorder.steps):,} steps")
        else:
            say(f"No steps were played, so {out} was not written.")


def record_games(player: Player, seeds: range, env: str, out: Path) -> None:
    game = Pong(env)
    with recording(out, env) as recorder:
        for seed in seeds:
            for reward in Match(game, player, seed, lambda action: recorder.note(game, action)):
                recorder.reward(game, reward)
            say(f"Seed {seed}: {game.result}")
