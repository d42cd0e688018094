"""The cartridge's two-player game, in which both paddles obey the very same code.

ALE moves only the first player's knob, so the second is turned inside its saved state.
"""

from typing import TYPE_CHECKING

import numpy as np

from pgpong.atari.emulator import JOYSTICK, Paused, Pong, load_cartridge

if TYPE_CHECKING:
    from ale_py import ALEInterface

GAME, SERVER, BALL_HEIGHT = 0x16, 0x12, 0x36  # Bytes of the cartridge's memory.
RIGHTWARDS = {0x31: 129, 0x3A: 255}  # The ball's column and speed, as it is served to the right.
TWO_PLAYERS, RIGHT, RESET = 2, 1, 40
KNOB = slice(4, 8)  # The second knob's bytes in a saved state.
LOWEST, HIGHEST, TURN = 27_450, 790_196, 23_000  # ALE's range for a knob, and a frame's turn.
TURNS = {3: -TURN, 11: -TURN, 4: TURN, 12: TURN}  # By joystick move.
PRESSED = {0: 1, 3: 11, 4: 12}  # The same moves, with the button held.
RELEASED = {pressed: move for move, pressed in PRESSED.items()}


class TwoPlayerPong(Pong):
    """`step` and the score are the right paddle's. Set `left_action` for the left one.

    Only the right button can be pressed, so it is taken from its player, and serves for both.
    """

    def __init__(self, env: str, left_sticks: bool = True) -> None:
        """An agent's moves stick, as they did in its training. A person's should act at once."""
        super().__init__(env)
        self._left_sticks = left_sticks

    def _switch_on(self) -> ALEInterface:
        ale = load_cartridge()
        ale.setRAM(GAME, TWO_PLAYERS)
        for _ in range(4):
            ale.act(RESET)
        return ale

    def start(self, rng: np.random.Generator, paused: Paused | None = None) -> None:
        super().start(rng, paused)
        self.left_action = self._left_held = self._last_point = 0

    def _frame(self, move: int) -> int:
        asked = JOYSTICK[self.left_action]
        self._left_held = self.stick(self._left_held, asked) if self._left_sticks else asked
        if turn := TURNS.get(self._left_held):
            self._turn_left_knob(turn)
        move = RELEASED.get(move, move)
        if serving := not self.ale.getRAM()[BALL_HEIGHT]:  # No ball is in play.
            self.ale.setRAM(SERVER, RIGHT)
        reward = super()._frame(PRESSED[move] if serving else move)
        if serving and self._last_point < 0:  # As against the computer, the loser receives.
            for address, value in RIGHTWARDS.items():
                self.ale.setRAM(address, value)
        self._last_point = reward or self._last_point
        return reward

    def _turn_left_knob(self, turn: int) -> None:
        from ale_py import ALEState

        state = bytearray(self.ale.cloneState().serialize())
        knob = min(max(int.from_bytes(state[KNOB], "little") + turn, LOWEST), HIGHEST)
        state[KNOB] = knob.to_bytes(4, "little")
        self.ale.restoreState(ALEState(bytes(state)))
