"""`versus`: a person on the left paddle, against an agent at one of its ages."""

import itertools
from collections.abc import Sequence

from pgpong.atari.two_players import TwoPlayerPong
from pgpong.drawing.canvas import BACKGROUND, FAINT, GREEN, ORANGE
from pgpong.drawing.scene import HEIGHT, WIDTH, Scene
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.options.numbers import Whole, number
from pgpong.system.output import say
from pgpong.windows.window import RATE, Window, held_action, opened, pygame

FOOTER = 32
COUNT_DOWN = 3


class RestartError(Exception):
    """The person wants a new game."""


class Contest:
    def __init__(self, window: Window, levels: Sequence[Agent], level: int, env: str) -> None:
        self.window, self.levels, self.level = window, levels, level
        self.game = TwoPlayerPong(env, left_sticks=False)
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

        yours = game.result._replace(won=game.lost, lost=game.won)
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
            self._wait(
                "You win!", str(yours), "Space: next level" if onward else "Space: play again"
            )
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
        agent, canvas, count = self.levels[self.level - 1], self.scene.canvas, len(self.levels)
        self.scene.draw(self.game, agent)
        if message:
            canvas.box(24, 84, WIDTH - 48, 19 + 9 * len(message), BACKGROUND)
            canvas.text(WIDTH / 2, 88, message[0], size=13, align=0.5)
            for line, words in enumerate(message[1:]):
                canvas.text(WIDTH / 2, 108 + 9 * line, words, FAINT, 6, align=0.5)
        canvas.box(0, HEIGHT, WIDTH, FOOTER, BACKGROUND)
        canvas.text(4, HEIGHT + 2, "You", ORANGE)
        canvas.text(
            WIDTH - 4,
            HEIGHT + 2,
            f"Level {self.level} of {count}: {agent.steps:,} steps",
            GREEN,
            align=1,
        )
        canvas.text(4, HEIGHT + 13, "Up, Down: move     Space: pause     R: restart", FAINT, 6)
        canvas.text(
            4,
            HEIGHT + 22,
            f"1 to {min(count, 9)}: level     " * (count > 1) + "F: full screen     Esc: quit",
            FAINT,
            6,
        )

        keys = self.window.show(canvas.image)
        for key in keys:
            if chosen := pygame.K_1 <= key < pygame.K_1 + min(count, 9):
                self.level = key - pygame.K_0
            if chosen or key == pygame.K_r:
                raise RestartError
        return keys


def versus(agents: Sequence[Agent], level: Whole, seed: int, env: str) -> None:
    """An agent that has had no training is no opponent, unless it is the only one."""
    by_age = {agent.steps: agent for agent in agents if agent.steps or agent is agents[-1]}
    levels = [by_age[steps] for steps in sorted(by_age)]
    first = number("level", level, int, 1, len(levels))
    with opened(f"you against {agents[-1].name}", (WIDTH, HEIGHT + FOOTER)) as window:
        contest = Contest(window, levels, first, env)
        for game_seed in itertools.count(seed):
            try:
                contest.play(game_seed)
            except RestartError:
                continue
