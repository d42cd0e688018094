"""One game: against the computer, or between two players."""

import copy
from collections.abc import Callable, Hashable, Iterator
from numbers import Integral
from typing import NamedTuple

import numpy as np

from pgpong.atari.emulator import JOYSTICK, Pong, Result
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.evaluation.agent import Agent, Player
from pgpong.options.numbers import shown
from pgpong.settings import MOVES
from pgpong.system.errors import PgpongError, users_code

MOST_NO_OPS = 30


class Played(NamedTuple):
    """What is kept of a game."""

    result: Result
    fingerprint: Hashable  # Equal for copies of one game.
    finished: bool


def is_ours(player: Player) -> bool:
    """Whether it is an agent as loaded, which can be copied, and sent to a worker."""
    return type(player) is Agent and "act" not in vars(player)


def name_of(player: Player) -> str:
    """Its own `name`, or else its module's, if it is one, or else its class's."""
    name = getattr(player, "name", None) or getattr(player, "__name__", None)
    return name if isinstance(name, str) else type(player).__name__


def describe(player: Player) -> str:
    return repr(player) if isinstance(player, Agent) else name_of(player)


class Match:
    """Iterating plays the game, with a pause after each frame. `steer` may replace a move."""

    def __init__(
        self, game: Pong, player: Player, seed: int, steer: Callable[[int], int] | None = None
    ) -> None:
        game_rng, right_rng, self._left_rng = np.random.default_rng(seed).spawn(3)
        self.game, self.player, self._steer = game, _seated(player, right_rng), steer
        game.start(game_rng)
        # Where nothing is left to chance, the papers begin with a wait of random length.
        self._no_ops = 0 if game.has_luck else int(game_rng.integers(1, MOST_NO_OPS + 1))
        game.wait(self._no_ops)
        self._scored_at: dict[tuple[int, int], int] = {(0, 0): 0}  # The frame of each new score.

    def __iter__(self) -> Iterator[int]:
        while not self.game.over:
            yield from self.game.frames(self._action())

    def step(self) -> None:
        self.game.step(self._action())

    def finish(self) -> Played:
        while not self.game.over:
            self.step()
        return self.played()

    @property
    def result(self) -> Result:
        return self.game.result

    def played(self) -> Played:
        """The game so far."""
        if not self._no_ops:
            return Played(self.result, self.game.fingerprint(), self.game.over)
        # Many waits lead to the same game, once the paddle is in place. Its points give it away.
        self._note_score()
        return Played(self.result, tuple(self._scored_at.items()), self.game.over)

    def _note_score(self) -> None:
        frame = self._no_ops + self.game.steps * self.game.most_frames
        self._scored_at.setdefault((self.game.won, self.game.lost), frame)

    def _action(self) -> int:
        self._note_score()
        action = self._ask(self.player, mirrored=False)
        if self._steer:
            action = self._steer(action)
            if isinstance(self.player, Agent):
                self.player.actor.made(action)
        return action

    def _ask(self, player: Player, mirrored: bool) -> int:
        columns = slice(None, None, -1 if mirrored else 1)
        if isinstance(player, Agent) and is_ours(player):
            return player.actor.act(self.game.screen[:, columns])
        # PyTorch and OpenCV refuse an array that runs backwards.
        frame = np.ascontiguousarray(self.game.picture()[:, columns])
        with users_code():
            action = player.act(frame)
        return _checked_action(player, action)


class Duel(Match):
    """The left player is shown the court in a mirror, and so believes that it is on the right.

    `first` has the right paddle if the seed is even, and the left if it is odd. So a range of
    seeds changes sides after each game. Either way, the result is as `first` sees it.
    """

    game: TwoPlayerPong

    def __init__(self, game: TwoPlayerPong, first: Player, second: Player, seed: int) -> None:
        if first is second and not is_ours(first):
            second = _double(first)
        self._first_is_left = seed % 2 == 1
        left, right = (first, second) if self._first_is_left else (second, first)
        super().__init__(game, right, seed)
        self.left = _seated(left, self._left_rng)

    @property
    def result(self) -> Result:
        return self.game.result.swapped() if self._first_is_left else self.game.result

    def _action(self) -> int:
        self.game.left_action = self._ask(self.left, mirrored=True)
        return super()._action()


def _seated(player: Player, rng: np.random.Generator) -> Player:
    """Ready for a new game. Our agents play as copies, so that two games cannot share a memory."""
    player = player.twin(rng) if isinstance(player, Agent) and is_ours(player) else player
    with users_code():
        player.reset()
    return player


def _double(player: Player) -> Player:
    """One object cannot take both sides: it would mix up what it remembers of each."""
    try:
        return copy.deepcopy(player)
    except TypeError as error:
        raise PgpongError(
            f"{name_of(player)} cannot be copied to play both sides: {error}. Give two objects."
        ) from None


def _checked_action(player: Player, action: object) -> int:
    if isinstance(action, np.ndarray) and action.size == 1:
        action = action.item()
    has_all_18 = isinstance(player, Agent) and player.full_action_space
    numbers = JOYSTICK if has_all_18 else range(len(MOVES))
    if not isinstance(action, Integral) or isinstance(action, bool) or int(action) not in numbers:
        raise PgpongError(
            f"{name_of(player)}: act() must return a Gymnasium action, 0 to 5, not {shown(action)}."
        )
    return numbers.index(int(action))
