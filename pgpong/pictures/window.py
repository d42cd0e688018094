"""`watch`: games in a window, until it is closed."""

import itertools
import os
import time
from dataclasses import dataclass

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from pgpong.pictures.canvas import BACKGROUND, FAINT
from pgpong.pictures.scene import HEIGHT, PANEL, WIDTH, Scene
from pgpong.plumbing.agents import Agent
from pgpong.plumbing.emulator import DOWN, STAY, UP, Pong
from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.matches import match
from pgpong.plumbing.options import checked

FOOTER = 32
SIZE = (WIDTH + PANEL, HEIGHT + FOOTER)
TICK = 1 / 60
KEYS = (
    "Up, Down: take the paddle     A: give it back     S: saliency",
    "Space: pause     N: next step     + and -: speed     Esc: quit",
)


@dataclass
class Controls:
    saliency: bool = False
    paused: bool = False
    human: bool = False
    closed: bool = False
    speed: float = 1
    steps_asked: int = 0

    def press(self, key: int) -> None:
        match key:
            case pygame.K_ESCAPE | pygame.K_q:
                self.closed = True
            case pygame.K_SPACE:
                self.paused = not self.paused
            case pygame.K_n:
                self.paused = True
                self.steps_asked += 1
            case pygame.K_s:
                self.saliency = not self.saliency
            case pygame.K_PLUS | pygame.K_EQUALS | pygame.K_KP_PLUS:
                self.speed = min(self.speed * 2, 16)
            case pygame.K_MINUS | pygame.K_KP_MINUS:
                self.speed = max(self.speed / 2, 1 / 8)
            case pygame.K_UP | pygame.K_DOWN | pygame.K_a:
                self.human = key != pygame.K_a

    def steer(self, advice: int) -> int:
        if not self.human:
            return advice
        held = pygame.key.get_pressed()
        return (STAY, UP, DOWN)[held[pygame.K_UP] - held[pygame.K_DOWN]]

    def __str__(self) -> str:
        parts = ["You are playing" if self.human else "The agent is playing"]
        parts.append("paused" if self.paused else f"speed {self.speed:g}x")
        return ", ".join(parts) + (". Blue pushes up, pink down." if self.saliency else "")


class Window:
    def __init__(self, agent: Agent, game: Pong, controls: Controls) -> None:
        self.agent, self.game, self.controls = agent, game, controls
        desktop_height = pygame.display.get_desktop_sizes()[0][1]
        scale = max(1, min(4, int(0.9 * desktop_height / SIZE[1])))
        self.surface = pygame.display.set_mode((SIZE[0] * scale, SIZE[1] * scale), pygame.RESIZABLE)
        pygame.display.set_caption(f"pgpong: {agent}")
        self.scene = Scene(scale, footer=FOOTER)
        self._due = time.perf_counter()

    def play(self, seed: int) -> None:
        controls, game = self.controls, self.game
        owed = 0.0  # Frames of the game that the clock has paid for.
        for _ in match(game, self.agent, seed, controls.steer):
            owed = max(owed - 1, 0)
            while owed < 1 and not controls.closed:
                self.tick()
                owed += (
                    controls.steps_asked * game.most_frames if controls.paused else controls.speed
                )
                controls.steps_asked = 0
            if controls.closed:
                return
        print(
            f"Seed {seed}: {game.won} to {game.lost}" + (", cut short" * game.truncated), flush=True
        )
        for _ in range(120):  # Time to read the score.
            if not controls.closed:
                self.tick()

    def tick(self) -> None:
        """Draw, wait out the sixtieth of a second, and read the keys."""
        self._draw()
        self._due = max(self._due + TICK, time.perf_counter() - TICK)  # pygame's Clock gives 62.5.
        time.sleep(max(0, self._due - time.perf_counter()))
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.controls.closed = True
            elif event.type == pygame.KEYDOWN:
                self.controls.press(event.key)

    def _draw(self) -> None:
        width, height = self.surface.get_size()
        scale = max(
            1, min(width // SIZE[0], height // SIZE[1])
        )  # Whole, so that pixels stay crisp.
        if scale != self.scene.canvas.scale:
            self.scene = Scene(scale, footer=FOOTER)
        canvas = self.scene.canvas
        canvas.box(0, HEIGHT, SIZE[0], FOOTER, BACKGROUND)
        canvas.text(4, HEIGHT + 2, str(self.controls))
        for line, keys in enumerate(KEYS):
            canvas.text(4, HEIGHT + 12 + 9 * line, keys, FAINT)
        image = self.scene.draw(self.game, self.agent, self.controls.saliency)
        picture = pygame.image.frombuffer(image.tobytes("raw", "RGBX"), image.size, "RGBX")
        self.surface.fill(BACKGROUND)
        self.surface.blit(picture, picture.get_rect(center=(width // 2, height // 2)))
        pygame.display.flip()


def watch(agent: Agent, seed: int = 0, env: str = "ALE/Pong-v5", saliency: bool = False) -> None:
    game, seeds = Pong(checked("env", env)), itertools.count(checked("seed", seed))
    try:
        pygame.display.init()
        # With no display, SDL quietly draws to nowhere.
        if (
            pygame.display.get_driver() in ("offscreen", "dummy")
            and "SDL_VIDEODRIVER" not in os.environ
        ):
            raise pygame.error
        window = Window(agent, game, Controls(saliency))
        while not window.controls.closed:
            window.play(next(seeds))
    except pygame.error:
        raise PgpongError(
            "There is no display for a window. Save a video instead: pgpong record --out game.mp4"
        ) from None
    finally:
        pygame.quit()
