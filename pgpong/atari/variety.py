"""A duel as other people's wrappers would show it, so that the agent learns to cope with them."""

from collections.abc import Iterator

import numpy as np

from pgpong.atari.emulator import Paused
from pgpong.atari.two_players import TwoPlayerPong
from pgpong.frames import BACKGROUND
from pgpong.settings import ENVS


class VariedPong(TwoPlayerPong):
    """At each `start`, a coin toss chooses max-pooled frames or `Pong-v0`'s uneven steps."""

    def start(self, rng: np.random.Generator, paused: Paused | None = None) -> None:
        super().start(rng, paused)
        self._max_pooled = rng.random() < 0.5
        self.fewest_frames, self.most_frames, _ = ENVS[self.env if self._max_pooled else "Pong-v0"]
        self._unpooled = self.last_screen.copy(), self.screen.copy()

    def frames(self, action: int) -> Iterator[int]:
        """Max-pooling shows whatever is drawn in either of a step's last two frames."""
        before = now = self._unpooled[1]
        for reward in super().frames(action):
            before, now = now, self.ale.getScreen()
            yield reward
        self._unpooled = self._unpooled[1], now
        if self._max_pooled:
            np.copyto(self.screen, before, where=now == now[BACKGROUND])

    def pause(self) -> Paused:
        """With the screens that a replay would give."""
        self.last_screen, self.screen = self._unpooled
        return super().pause()
