"""The Atari emulator, stepped a frame at a time under the rules of a Gymnasium Pong.

The frame skip and the sticky actions are applied here, by the rule that ALE and Gymnasium use,
and not inside ALE. ALE's saved states leave out the stuck action and it needs 0.1 s to reseed;
this way a game can move between processes at any step, and a NumPy generator is its only chance.
"""

import hashlib
import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from pgpong.frames import Screen
from pgpong.settings import ENVS
from pgpong.system.errors import PgpongError

if TYPE_CHECKING:
    from ale_py import ALEInterface

JOYSTICK = (0, 1, 3, 4, 11, 12)  # ALE's own id for each of Gymnasium's six actions.
POINTS = 21  # The first to this many wins the game.
MOST_FRAMES = 108_000  # Half an hour, where Gymnasium cuts a game short.
# This byte of memory counts up from 1, once in 256 frames. When it runs over to 0, the cartridge
# stops play for good and overwrites the computer's score, which ALE reports as a reward.
CLOCK = 9


class Result(NamedTuple):
    """How a game ended."""

    won: int
    lost: int
    length: int  # In steps.
    truncated: bool

    @property
    def score(self) -> int:
        return self.won - self.lost

    def swapped(self) -> Result:
        """As the other player sees it."""
        return self._replace(won=self.lost, lost=self.won)

    def __str__(self) -> str:
        ending = ", stopped by the cartridge's clock" if self.truncated else ""
        return f"{self.won} to {self.lost}{ending}"


class Paused(TypedDict, total=False):
    """A game in progress. An empty one is a new game."""

    joystick: bytes  # The move on every frame so far: enough to play the game again.
    steps: int
    last_step: int  # The frame at which the last step began.
    last_action: int | None
    left_action: int  # Only in a game for two.
    state: dict[str, Any]  # The emulator's, to spare us that replay. Never written to disk.


def load_cartridge(difficulty: int = 0, mode: int = 0) -> ALEInterface:
    from ale_py import ALEInterface, LoggerMode, roms

    try:
        with redirect_stdout(io.StringIO()):  # ale-py announces ALE_ROMS_DIR there.
            rom = roms.get_rom_path("pong")
        if rom is None:
            raise FileNotFoundError("it has no Pong")
    except OSError as error:
        raise PgpongError(
            f"ale-py cannot load Pong: {error}. Unset ALE_ROMS_DIR, or install ale-py again."
        ) from None
    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("random_seed", 1)
    ale.setFloat("repeat_action_probability", 0.0)
    ale.loadROM(rom)  # As a str, Windows would garble a name like José.
    ale.setDifficulty(difficulty)
    ale.setMode(mode)
    ale.reset_game()
    return ale


class Pong:
    """One emulator, which plays one game at a time. Call `start` first."""

    def __init__(self, env: str, difficulty: int = 0, mode: int = 0) -> None:
        self.env, self.difficulty, self.mode = env, difficulty, mode
        self.fewest_frames, self.most_frames, self.stickiness = ENVS[env]
        self.won = self.lost = 0

    @property
    def has_luck(self) -> bool:
        """If not, the same moves always give the same game."""
        return self.stickiness > 0 or self.most_frames > self.fewest_frames

    @cached_property
    def ale(self) -> ALEInterface:
        """Made on first use, so that a `Pong` can be sent to a worker."""
        from ale_py import Action

        ale = self._switch_on()
        self._actions = {move: Action(move) for move in JOYSTICK}
        self._memory = ale.getRAM()
        self._first_screen, self._first_picture = ale.getScreen(), ale.getScreenRGB()
        self._new_game = ale.cloneState()
        return ale

    def _switch_on(self) -> ALEInterface:
        return load_cartridge(self.difficulty, self.mode)

    def start(self, rng: np.random.Generator, paused: Paused | None = None) -> None:
        """Begin a new game, or go on with a paused one."""
        ale, paused = self.ale, paused or Paused()
        self.rng, self.over, self._timed_out = rng, False, False
        self.steps, self._last_step = paused.get("steps", 0), paused.get("last_step", 0)
        self.last_action = paused.get("last_action")
        self._joystick = bytearray(paused.get("joystick", b""))
        if "state" in paused:
            vars(self).update(paused["state"])
            ale.restoreState(paused["state"]["_console"])
            self.screen: Screen = self.screen.copy()
            self.last_screen: Screen = self.last_screen.copy()
        else:
            self._replay()

    def _replay(self) -> None:
        """Play the logged moves from the start of a game."""
        self.ale.restoreState(self._new_game)
        self.screen, self.last_screen = self._first_screen.copy(), self._first_screen.copy()
        self.won = self.lost = 0
        self._last_tick = True
        for frame, move in enumerate(self._joystick):
            if frame == self._last_step:
                self._look()
            self._frame(move)
        if self._joystick:
            self._look()

    def pause(self) -> Paused:
        return Paused(
            joystick=bytes(self._joystick),
            steps=self.steps,
            last_step=self._last_step,
            last_action=self.last_action,
            state=self._state(),
        )

    def _state(self) -> dict[str, Any]:
        """What a replay would come to, by the name of the attribute."""
        return {
            "_console": self.ale.cloneState(),
            "screen": self.screen.copy(),
            "last_screen": self.last_screen.copy(),
            "won": self.won,
            "lost": self.lost,
        }

    def wait(self, frames: int) -> None:
        """Do nothing for the first frames of a game: the papers' no-op start."""
        if frames:
            self._joystick = bytearray(frames)
            self._replay()
            self.last_screen = self.screen.copy()

    def fingerprint(self) -> str:
        """Equal for two games only if the same moves were made on the same frames."""
        return hashlib.sha256(self._joystick).hexdigest()

    def step(self, action: int) -> float:
        return sum(self.frames(action))

    def frames(self, action: int) -> Iterator[int]:
        """Make one step, yielding the reward after each of its frames."""
        count, joystick = self.fewest_frames, self._joystick
        if self.most_frames > count:
            count = int(self.rng.integers(count, self.most_frames + 1))
        self._last_step, self.last_action = len(joystick), action
        self._last_tick = self._clock() == 255
        for _ in range(count):
            move = self._next_move(joystick[-1] if joystick else 0, self.last_action)
            joystick.append(move)
            yield self._frame(move)
            if self._timed_out:
                break
        self._look()
        self.steps += 1
        self.over = self.ale.game_over() or self._timed_out or len(joystick) >= MOST_FRAMES

    def _next_move(self, held: int, action: int) -> int:
        """What the joystick does on this frame: by chance, still what it did on the last."""
        asked = JOYSTICK[action]
        return asked if held == asked or self.rng.random() >= self.stickiness else held

    def picture(self) -> NDArray[np.uint8]:
        """Gymnasium's (210, 160, 3) frame. ALE's is stale until a new game's first move."""
        return self.ale.getScreenRGB() if self._joystick else self._first_picture.copy()

    @property
    def result(self) -> Result:
        truncated = self.over and max(self.won, self.lost) < POINTS
        return Result(self.won, self.lost, self.steps, truncated)

    def _frame(self, move: int) -> int:
        if self._timed_out:
            return 0
        reward = self.ale.act(self._actions[move])
        self._timed_out = self._last_tick and self._clock() == 0
        if reward:
            self.won += reward > 0
            self.lost += reward < 0
        return reward

    def _clock(self) -> int:
        self.ale.getRAM(self._memory)
        return int(self._memory.item(CLOCK))

    def _look(self) -> None:
        self.screen, self.last_screen = self.last_screen, self.screen
        self.ale.getScreen(self.screen)
