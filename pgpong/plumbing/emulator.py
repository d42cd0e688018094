"""The Atari emulator, stepped a frame at a time under the rules of a Gymnasium Pong.

The frame skip and the sticky actions are applied here, by the rule that ALE and Gymnasium use,
and not inside ALE. ALE's saved states leave out the stuck action and it needs 0.1 s to reseed;
this way a game can move between processes at any step, and a NumPy generator is its only chance.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from pgpong.settings import GAMES

if TYPE_CHECKING:
    from ale_py import ALEInterface

STAY, UP, DOWN = 0, 3, 4  # ALE's own ids. Gymnasium calls the last two 2 and 3.
MOST_FRAMES = 108_000  # Half an hour, where Gymnasium cuts a game short.


class Paused(TypedDict, total=False):
    """A game in progress. An empty one is a new game."""

    joystick: bytes  # The move on every frame so far: enough to play the game again.
    steps: int
    last_step: int  # The frame at which the last step began.
    shortcut: Any  # The emulator's state, to spare us that replay. Never written to disk.


class Pong:
    """One emulator, which plays one game at a time. Call `start` first."""

    def __init__(self, env: str) -> None:
        self.fewest_frames, self.most_frames, self.stickiness = GAMES[env]
        self.won = self.lost = 0

    @cached_property
    def ale(self) -> "ALEInterface":
        """Made on first use, so that a `Pong` can be sent to a worker."""
        from ale_py import Action, ALEInterface, LoggerMode, roms

        ALEInterface.setLoggerMode(LoggerMode.Error)
        ale = ALEInterface()
        ale.setInt("random_seed", 1)
        ale.setFloat("repeat_action_probability", 0.0)
        ale.loadROM(str(roms.get_rom_path("pong")))
        ale.reset_game()
        self._actions = {move: Action(move) for move in (STAY, UP, DOWN)}
        screen = ale.getScreen()
        self._new_game = (ale.cloneState(), screen, screen, 0, 0)
        return ale

    def start(self, rng: np.random.Generator, paused: Paused | None = None) -> None:
        """Begin a new game, or go on with a paused one."""
        ale, paused = self.ale, paused or Paused()
        state, screen, last_screen, self.won, self.lost = paused.get("shortcut", self._new_game)
        ale.restoreState(state)
        self.screen: NDArray[np.uint8] = screen.copy()
        self.last_screen: NDArray[np.uint8] = last_screen.copy()
        self.rng, self.over = rng, False
        self.steps, self._last_step = paused.get("steps", 0), paused.get("last_step", 0)
        self._joystick = bytearray(paused.get("joystick", b""))
        if "shortcut" not in paused:
            for frame, move in enumerate(self._joystick):
                if frame == self._last_step:
                    self._look()
                self._frame(move)
            if self._joystick:
                self._look()

    def pause(self) -> Paused:
        shortcut = (
            self.ale.cloneState(),
            self.screen.copy(),
            self.last_screen.copy(),
            self.won,
            self.lost,
        )
        return Paused(
            joystick=bytes(self._joystick),
            steps=self.steps,
            last_step=self._last_step,
            shortcut=shortcut,
        )

    def step(self, up: bool) -> float:
        return sum(self.frames(UP if up else DOWN))

    def frames(self, move: int) -> Iterator[int]:
        """Make one step, yielding the reward after each of its frames."""
        count, joystick = self.fewest_frames, self._joystick
        if self.most_frames > count:
            count = int(self.rng.integers(count, self.most_frames + 1))
        self._last_step = len(joystick)
        held = joystick[-1] if joystick else STAY
        for _ in range(count):
            if held != move and self.rng.random() >= self.stickiness:
                held = move
            joystick.append(held)
            yield self._frame(held)
        self._look()
        self.steps += 1
        self.over = self.ale.game_over() or len(joystick) >= MOST_FRAMES

    @property
    def truncated(self) -> bool:
        return self.over and not self.ale.game_over()

    def _frame(self, move: int) -> int:
        reward = self.ale.act(self._actions[move])
        if reward:
            self.won += reward > 0
            self.lost += reward < 0
        return reward

    def _look(self) -> None:
        self.screen, self.last_screen = self.last_screen, self.screen
        self.ale.getScreen(self.screen)
