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
BALL_COLUMN = 0x31
BALL_HEIGHT = 0x36
BALL_SPEED = 0x3A  # Columns a frame, to the left.
LEFT_TO_DRAW = 0x3B  # Where the left paddle will be drawn in the next frame.
LEFT_AT_HIT = 0x32  # Where it was in the last. A hit's angle is worked out from this.
RIGHTWARDS = {BALL_COLUMN: 129, BALL_SPEED: 255}  # A serve to the right.

TWO_PLAYERS = 2  # For GAME.
RIGHT = 1  # For SERVER.
RESET = 40  # ALE's id for the console's switch.
SMALL_PADDLES = 3  # The difficulty that halves both.
PADDLE_LINES = 16
LEFT_COLUMN = 66  # The ball's, when it is in the middle of the left paddle.
NEAR = 6  # From further off than this, the ball cannot get there in one frame.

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
        paddle = self._move_left_paddle(left)

        right = RELEASED.get(right, right)
        serving = not self._memory.item(BALL_HEIGHT)  # No ball is in play.
        if serving:
            self.ale.setRAM(SERVER, RIGHT)
        reward = self._fair_frame(paddle, PRESSED[right] if serving else right)
        self.ale.setRAM(LEFT_AT_HIT, paddle)
        if serving and self._last_point < 0:  # As against the computer, the loser receives.
            for address, value in RIGHTWARDS.items():
                self.ale.setRAM(address, value)
        self._last_point = reward or self._last_point
        return reward

    def _move_left_paddle(self, move: int) -> int:
        """Return where it is in this frame, and work out where it will be in the next.

        On every other frame, a paddle goes half the way to where its knob points. The cartridge
        would move the two on alternate frames. Here neither is a frame late.
        """
        paddle = self._memory.item(LEFT_TO_DRAW) if self._paddle is None else self._paddle
        self._knob = min(max(self._knob + TURNS.get(move, 0), LOWEST), HIGHEST)
        moves_now = self._memory.item(FRAME_COUNT) % 2
        self._paddle = (paddle + reading(self._knob)) // 2 if moves_now else paddle
        return paddle

    def _fair_frame(self, paddle: int, right: int) -> int:
        """Play a frame in which the left paddle hits just the balls that the right one would.

        The console finds a hit as it draws. On the left, its reach starts two lines higher, so we
        draw that paddle two lines lower. The reach is also a line longer, so if the ball lands on
        that spare line, we play the frame again with the paddle out of its way.
        """
        top = paddle + paddle % 2  # Paddles are drawn from an even line.
        spare_line = top + (PADDLE_LINES // 2 if self.difficulty else PADDLE_LINES)
        across = abs(self._memory.item(BALL_COLUMN) - LEFT_COLUMN)
        down = abs(self._memory.item(BALL_HEIGHT) - spare_line)
        before = self.ale.cloneState() if max(across, down) <= NEAR else None

        self.ale.setRAM(LEFT_TO_DRAW, paddle + 2)
        reward = super()._frame(right)
        if before and self.ale.getRAM()[BALL_HEIGHT] == spare_line:
            self.ale.restoreState(before)
            self.ale.setRAM(LEFT_TO_DRAW, paddle)
            super()._frame(right)  # No point ends this near to a paddle.
        return reward
