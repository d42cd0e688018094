"""A window that shows sixty pictures a second, and reads the keys."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # Or Windows blurs it to scale.

import pygame

from pgpong.drawing.canvas import Canvas
from pgpong.drawing.palette import BACKGROUND, PALETTE
from pgpong.settings import MOVES
from pgpong.system.errors import PgpongError
from pgpong.system.output import printable

__all__ = ["ClosedError", "Window", "held_action", "opened", "pygame"]

RATE = 60


class ClosedError(Exception):
    """The user has had enough."""


class Window:
    def __init__(self, title: str, size: tuple[int, int]) -> None:
        self._size, self._full_screen = size, False
        scale = max(1, int(0.85 * pygame.display.get_desktop_sizes()[0][1] / size[1]))
        self._windowed = size[0] * scale, size[1] * scale
        self._surface = pygame.display.set_mode(self._windowed, pygame.RESIZABLE)
        pygame.display.set_caption(printable(f"pgpong: {title}"))
        self._due = time.perf_counter()

    @property
    def scale(self) -> int:
        """A whole number, so that pixels stay crisp. Past 6, drawing could not keep up."""
        width, height = self._surface.get_size()
        return max(1, min(width // self._size[0], height // self._size[1], 6))

    def show(self, canvas: Canvas) -> list[int]:
        """Draw, wait out the sixtieth of a second, and return the keys that were pressed."""
        pixels = canvas.pixels()
        picture = pygame.image.frombuffer(pixels.data, pixels.shape[::-1], "P")
        picture.set_palette(PALETTE.tolist())
        self._surface.fill(BACKGROUND)
        self._surface.blit(picture, picture.get_rect(center=self._surface.get_rect().center))
        pygame.display.flip()
        self._wait()

        events = pygame.event.get()
        keys = [event.key for event in events if event.type == pygame.KEYDOWN]
        closed = any(event.type == pygame.QUIT for event in events)
        if closed or pygame.K_ESCAPE in keys or pygame.K_q in keys:
            raise ClosedError
        if pygame.K_f in keys or pygame.K_F11 in keys:
            self._toggle_full_screen()
        return keys

    def _wait(self) -> None:
        """pygame's own clock counts whole milliseconds, and gives 62.5 frames a second."""
        self._due = max(self._due + 1 / RATE, time.perf_counter() - 1 / RATE)
        time.sleep(max(0, self._due - time.perf_counter()))

    def _toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            desktop = pygame.display.get_desktop_sizes()[0]
            self._surface = pygame.display.set_mode(desktop, pygame.FULLSCREEN)
        else:
            self._surface = pygame.display.set_mode(self._windowed, pygame.RESIZABLE)


def held_action() -> int:
    held = pygame.key.get_pressed()
    return MOVES[("stay", "up", "down")[held[pygame.K_UP] - held[pygame.K_DOWN]]]


@contextmanager
def opened(title: str, size: tuple[int, int]) -> Iterator[Window]:
    try:
        pygame.display.init()
        # With no display, SDL quietly draws to nowhere.
        nowhere = pygame.display.get_driver() in ("offscreen", "dummy")
        if nowhere and "SDL_VIDEODRIVER" not in os.environ:
            raise pygame.error
        yield Window(title, size)
    except ClosedError:
        pass
    except pygame.error:
        raise PgpongError(
            "There is no display for a window. Save a video instead: pgpong record --out game.mp4"
        ) from None
    finally:
        pygame.quit()
