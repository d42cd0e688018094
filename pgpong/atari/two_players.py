"""The cartridge's two-player game.

ALE turns only the first player's knob. So the left paddle's place is worked out here, by the rule
that the cartridge uses for the right one, and written into its memory before each frame.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from pgpong.atari.emulator import JOYSTICK, Paused, Pong

if TYPE_CHECKING:
    from ale_py import ALEInterface

# Bytes of the cartridge's memory.
FRAME_COUNT = 0x08
SERVER = 0x12
GAME = 0x16
BALL_HEIGHT = 0x36
LEFT_PADDLE = (0x32, 0x3B)  # Where it is drawn, and where it will be drawn next.
RIGHTWARDS = {0x31: 129, 0x3A: 255}  # The ball's column and speed, as it is served to the right.

TWO_PLAYERS = 2  # For GAME.
RIGHT = 1  # For SERVER.
RESET = 40  # ALE's id for the console's switch.
SMALL_PADDLES = 3  # The difficulty that halves both.

# A knob is a resistor. These are ALE's figures for one, in ohms.
LOWEST = 27_450
MIDDLE = 408_823
HIGHEST = 790_196
TURNS = {3: -23_000, 11: -23_000, 4: 23_000, 12: 23_000}  # In a frame, by joystick move.

PRESSED = {0: 1, 3: 11, 4: 12}  # Each move, with the button held.
RELEASED = {pressed: move for move, pressed in PRESSED.items()}
SIDE = 16  # A frame's two joystick moves are logged in one byte: left × SIDE + right.


def reading(knob: int) -> int:
    """The line of the screen at which the cartridge, looking every other line, finds a knob."""
    lines = knob / 3991.6 - 0.225
    return max(2 * math.ceil(lines / 2) + 6, 38)


class TwoPlayerPong(Pong):
    """`step` and the score are the right paddle's. Set `left_action` for the left one.

    Only the right button can be pressed, so it is taken from its player, and serves for both.
    """

    def __init__(
        self, env: str, difficulty: int = 0, mode: int = 0, left_sticks: bool = True
    ) -> None:
        """Both get the paddle that `difficulty` gives the player. `mode` is the computer's alone.

        An agent's moves stick, as they did in its training. A person's should act at once.
        """
        super().__init__(env, SMALL_PADDLES if difficulty >= 2 else 0)
        self._left_sticks = left_sticks

    def _switch_on(self) -> ALEInterface:
        ale = super()._switch_on()
        ale.setRAM(GAME, TWO_PLAYERS)
        for _ in range(4):
            ale.act(RESET)
        return ale

    def start(self, rng: np.random.Generator, paused: Paused | None = None) -> None:
        self._knob, self._last_point = MIDDLE, 0
        self._paddle: int | None = None  # Until the first frame.
        self.left_action = (paused or Paused()).get("left_action", 0)
        super().start(rng, paused)

    def pause(self) -> Paused:
        paused = super().pause()
        paused["left_action"] = self.left_action
        return paused

    def _state(self) -> dict[str, Any]:
        ours = {"_knob": self._knob, "_paddle": self._paddle, "_last_point": self._last_point}
        return super()._state() | ours

    def _next_move(self, held: int, action: int) -> int:
        left_held, right_held = divmod(held, SIDE)
        right = super()._next_move(right_held, action)
        left = JOYSTICK[self.left_action]
        if self._left_sticks:
            left = super()._next_move(left_held, self.left_action)
        return left * SIDE + right

    def _frame(self, move: int) -> int:
        left, right = divmod(move, SIDE)
        self.ale.getRAM(self._memory)
        self._move_left_paddle(left)

        right = RELEASED.get(right, right)
        serving = not self._memory.item(BALL_HEIGHT)  # No ball is in play.
        if serving:
            self.ale.setRAM(SERVER, RIGHT)
        reward = super()._frame(PRESSED[right] if serving else right)
        if serving and self._last_point < 0:  # As against the computer, the loser receives.
            for address, value in RIGHTWARDS.items():
                self.ale.setRAM(address, value)
        self._last_point = reward or self._last_point
        return reward

    def _move_left_paddle(self, move: int) -> None:
        """On every other frame, a paddle goes half the way to where its knob points.

        The cartridge would move the two on alternate frames. Here neither is a frame late.
        """
        if self._paddle is None:
            self._paddle = self._memory.item(LEFT_PADDLE[1])
        for address in LEFT_PADDLE:
            self.ale.setRAM(address, self._paddle)
        self._knob = min(max(self._knob + TURNS.get(move, 0), LOWEST), HIGHEST)
        if self._memory.item(FRAME_COUNT) % 2:
            self._paddle = (self._paddle + reading(self._knob)) // 2
