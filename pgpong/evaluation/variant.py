"""Which Pong is played: Gymnasium's id, and the cartridge's two switches."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from pgpong.atari.emulator import Pong
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.evaluation.agent import Agent, Player
from pgpong.options.checks import checked
from pgpong.options.numbers import Whole, flag
from pgpong.settings import Settings
from pgpong.system.errors import PgpongError

SMALL_PADDLE = 2  # From this difficulty on, a player's paddle is half its size.


@dataclass(frozen=True)
class Variant:
    env: str = Settings.env
    difficulty: int = Settings.difficulty
    mode: int = Settings.mode

    @classmethod
    def of(
        cls,
        *players: Player,
        env: str | None = None,
        difficulty: Whole | None = None,
        mode: Whole | None = None,
    ) -> Variant:
        """What was asked for, and otherwise what the players were trained on."""
        own = [cls._trained_on(player.settings) for player in players if isinstance(player, Agent)]
        return cls._agreed(own, env=env, difficulty=difficulty, mode=mode)

    @classmethod
    def of_duels(
        cls,
        *players: Player,
        env: str | None = None,
        difficulty: Whole | None = None,
        mode: Whole | None = None,
    ) -> Variant:
        """The same with no computer, so that only the size of the paddles is left to choose."""
        own = [cls.of(player)._for_two() for player in players if isinstance(player, Agent)]
        variant = cls._agreed(own, env=env, difficulty=difficulty, mode=mode)
        for name in ("difficulty", "mode"):
            if getattr(variant, name) == 1:
                raise PgpongError(f"{flag(name)} 1 is only for games with the computer. Drop it.")
        return variant

    @classmethod
    def _trained_on(cls, settings: Settings) -> Variant:
        return cls(settings.env, settings.difficulty, settings.mode)

    def _for_two(self) -> Variant:
        return Variant(self.env, SMALL_PADDLE if self.difficulty >= SMALL_PADDLE else 0)

    @classmethod
    def _agreed(cls, own: Sequence[Variant], **asked: Any) -> Variant:
        """No player's game is preferred, or their order would change the scores."""
        chosen = {name: checked(name, value) for name, value in asked.items() if value is not None}
        for name in [field.name for field in fields(cls) if field.name not in chosen]:
            values = sorted({getattr(variant, name) for variant in own or [cls()]})
            if len(values) > 1:
                raise PgpongError(
                    f"These agents were trained on different games. Choose one with {flag(name)}: "
                    f"{' or '.join(map(str, values))}."
                )
            chosen[name] = values[0]
        return cls(**chosen)

    def pong(self) -> Pong:
        return Pong(self.env, self.difficulty, self.mode)

    def two_player_pong(self, left_sticks: bool = True) -> TwoPlayerPong:
        return TwoPlayerPong(self.env, self.difficulty, self.mode, left_sticks)

    def __str__(self) -> str:
        switches = {"difficulty": self.difficulty, "mode": self.mode}
        return ", ".join([self.env, *(f"{name} {n}" for name, n in switches.items() if n)])
