"""One whole game: against the computer, or between two players."""

from collections.abc import Callable, Iterator
from numbers import Integral

import numpy as np

from pgpong.atari.emulator import Pong
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.evaluation.agent import Agent, Player
from pgpong.options.checks import checked
from pgpong.options.numbers import shown
from pgpong.settings import MOVES, Settings
from pgpong.system.errors import PgpongError


def is_ours(player: Player) -> bool:
    """Whether it is an agent as loaded, which can be copied, and sent to a worker."""
    return type(player) is Agent and "act" not in vars(player)


def name_of(player: Player) -> str:
    return player.name if isinstance(player, Agent) else type(player).__name__


def env_of(player: Player, asked: str | None) -> str:
    """The game that was asked for, or else the player's own."""
    own = player.settings.env if isinstance(player, Agent) else Settings.env
    return own if asked is None else str(checked("env", asked))


class Match:
    """Iterating plays the game, with a pause after each frame. `steer` may replace a move."""

    def __init__(
        self, game: Pong, player: Player, seed: int, steer: Callable[[int], int] | None = None
    ) -> None:
        game_rng, right_rng, self._left_rng = np.random.default_rng(seed).spawn(3)
        self.game, self.player, self._steer = game, _seated(player, right_rng), steer
        game.start(game_rng)

    def __iter__(self) -> Iterator[int]:
        while not self.game.over:
            yield from self.game.frames(self._action())

    def finish(self) -> Pong:
        while not self.game.over:
            self.game.step(self._action())
        return self.game

    def _action(self) -> int:
        action = self._ask(self.player, mirrored=False)
        if self._steer:
            action = self._steer(action)
            if isinstance(self.player, Agent):
                self.player.actor.made(action)
        return action

    def _ask(self, player: Player, mirrored: bool) -> int:
        frame = self.game.screen if is_ours(player) else self.game.picture()
        action = player.act(frame[:, ::-1] if mirrored else frame)
        if type(action) is not int and isinstance(action, np.ndarray) and action.size == 1:
            action = action.item()
        if not (isinstance(action, int | Integral) and 0 <= action < len(MOVES)):
            raise PgpongError(f"act() must return a Gymnasium action, 0 to 5, not {shown(action)}.")
        return int(action)


class Duel(Match):
    """The left player is shown the court in a mirror, and so believes that it is on the right."""

    game: TwoPlayerPong

    def __init__(self, game: TwoPlayerPong, left: Player, right: Player, seed: int) -> None:
        super().__init__(game, right, seed)
        self.left = _seated(left, self._left_rng)

    def _action(self) -> int:
        self.game.left_action = self._ask(self.left, mirrored=True)
        return super()._action()


def _seated(player: Player, rng: np.random.Generator) -> Player:
    """Ready for a new game. Our agents play as copies, so that two games cannot share a memory."""
    player = player.twin(rng) if isinstance(player, Agent) and is_ours(player) else player
    player.reset()
    return player
