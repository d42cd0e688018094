"""`versus`: a person on the left paddle, against an agent at one of its ages."""

import itertools
from collections.abc import Sequence

from pgpong.drawing import names
from pgpong.drawing.court import HEIGHT, WIDTH
from pgpong.drawing.palette import BACKGROUND, FAINT, GREEN, ORANGE
from pgpong.drawing.scene import Scene
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.evaluation.variant import Variant
from pgpong.options.numbers import Whole, number
from pgpong.system.output import say
from pgpong.windows.window import RATE, Window, held_action, opened, pygame

FOOTER = 32
COUNT_DOWN = 3


class RestartError(Exception):
    """The person wants a new game."""


class Contest:
    def __init__(
        self, window: Window, levels: Sequence[Agent], level: int, variant: Variant
    ) -> None:
        self.window, self.levels, self.level = window, levels, level
        self.game = variant.two_player_pong(left_sticks=False)
        self.scene = Scene(window.scale, panel=False, footer=FOOTER)

    def play(self, seed: int) -> None:
        """One game, and then its result until the person asks for another."""
        game, level = self.game, self.level
        match = Match(game, self.levels[level - 1], seed)
        self._count_down()
        game.left_action = held_action()
        for _ in match:
            if pygame.K_SPACE in self._tick():
                self._wait("Paused", "Space: carry on")
                self._count_down()
            game.left_action = held_action()

        yours = game.result.swapped()
        say(f"Level {level}, you against the agent: {yours}")
        if yours.truncated:
            self._wait(
                "Time is up",
                "The cartridge's clock stopped the game",
                f"at {yours.won} to {yours.lost}",
                "Space: play again",
            )
        elif yours.score < 0:
            self._wait("The agent wins", f"{yours.lost} to {yours.won}", "Space: play again")
        else:
            onward = level < len(self.levels)
            prompt = "Space: next level" if onward else "Space: play again"
            self._wait("You win!", str(yours), prompt)
            self.level += onward

    def _count_down(self) -> None:
        for frame in range(COUNT_DOWN * RATE):
            if pygame.K_SPACE in self._tick(str(COUNT_DOWN - frame // RATE), "You are on the left"):
                self._wait("Paused", "Space: carry on")

    def _wait(self, *message: str) -> None:
        while not {pygame.K_SPACE, pygame.K_RETURN} & {*self._tick(*message)}:
            pass

    def _tick(self, *message: str) -> list[int]:
        if self.window.scale != self.scene.canvas.scale:
            self.scene = Scene(self.window.scale, panel=False, footer=FOOTER)
        canvas = self.scene.draw(self.game, self.levels[self.level - 1])
        if message:
            self._draw_message(*message)
        self._draw_footer()

        keys = self.window.show(canvas)
        for key in keys:
            if pygame.K_1 <= key <= pygame.K_9 and key - pygame.K_0 <= len(self.levels):
                self.level = key - pygame.K_0
                raise RestartError
            if key == pygame.K_r:
                raise RestartError
        return keys

    def _draw_message(self, headline: str, *lines: str) -> None:
        canvas = self.scene.canvas
        canvas.box(16, 84, WIDTH - 32, 28 + 9 * len(lines), BACKGROUND)
        canvas.text(WIDTH / 2, 88, headline, size=13, align="centre")
        for line, words in enumerate(lines):
            canvas.text(WIDTH / 2, 108 + 9 * line, words, FAINT, align="centre")

    def _draw_footer(self) -> None:
        canvas, count = self.scene.canvas, len(self.levels)
        age = names.age(self.levels[self.level - 1].steps)
        level = f"Level {self.level} of {count}: {age} steps"
        level_keys = f"1 to {min(count, 9)}: level     " if count > 1 else ""
        canvas.box(0, HEIGHT, WIDTH, FOOTER, BACKGROUND)
        canvas.text(4, HEIGHT + 2, "You", ORANGE, 7)
        canvas.text(WIDTH - 4, HEIGHT + 2, level, GREEN, 7, "right")
        canvas.text(4, HEIGHT + 13, "Up, Down: move     Space: pause     R: restart", FAINT)
        canvas.text(4, HEIGHT + 22, level_keys + "F: full screen     Esc: quit", FAINT)


def versus(agents: Sequence[Agent], level: Whole, seed: int, variant: Variant) -> None:
    """An agent that has had no training is no opponent, unless it is the only one."""
    by_age = {agent.steps: agent for agent in agents if agent.steps or agent is agents[-1]}
    levels = [by_age[steps] for steps in sorted(by_age)]
    first = number("level", level, int, 1, len(levels))
    with opened(f"you against {agents[-1].name}", (WIDTH, HEIGHT + FOOTER)) as window:
        contest = Contest(window, levels, first, variant)
        for game_seed in itertools.count(seed):
            try:
                contest.play(game_seed)
            except RestartError:
                continue
