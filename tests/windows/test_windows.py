"""The two windows, with no screen and with scripted keys."""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from pgpong.atari import emulator
from pgpong.drawing.canvas import Canvas
from pgpong.storage import recordings
from pgpong.windows import versus, watch, window
from pgpong.windows.window import pygame


@pytest.fixture
def keyboard(monkeypatch):
    """Give it a generator that yields the key to press on each tick. It returns the keys held."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(window, "RATE", 1e9)
    monkeypatch.setattr(window.Window, "scale", 1)
    held = defaultdict(bool)
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)

    def script(owner, keys):
        real, running = owner._tick, []

        def tick(self, *message):
            running[:] = running or [keys(self, held)]
            pygame.event.post(
                pygame.event.Event(pygame.KEYDOWN, key=next(running[0], pygame.K_ESCAPE))
            )
            self.message = message
            return real(self, *message)

        monkeypatch.setattr(owner, "_tick", tick)

    return script


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("command", ["watch", "versus"])
def test_with_no_display_it_points_to_record(refused, monkeypatch, command):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(Path.cwd()))
    assert "record" in refused(command, "pretrained")


def test_keys_pause_step_speed_up_restart_and_close(keyboard, cli):
    frames = []

    def keys(viewer, held):
        for key in [
            0,
            0,
            pygame.K_SPACE,
            0,
            pygame.K_n,
            0,
            pygame.K_SPACE,
            pygame.K_PLUS,
            pygame.K_f,
            pygame.K_r,
            0,
        ]:
            frames.append(viewer.game.ale.getEpisodeFrameNumber())
            yield key

    keyboard(watch.Viewer, keys)
    cli("watch", "pretrained")
    assert np.diff(frames).tolist() == [1, 1, 0, 0, 4, 0, 1, 2, 2, -11]


@pytest.mark.parametrize("interrupted", [False, True])
def test_only_the_persons_steps_are_recorded_however_it_ends(keyboard, interrupted):
    from pgpong.cli.main import main

    def keys(viewer, held):
        yield from [0] * 10
        held[pygame.K_DOWN] = True
        yield from [pygame.K_DOWN] + [0] * 11
        held[pygame.K_DOWN] = False
        yield from [0] * 8 + [pygame.K_a] + [0] * 7
        held[pygame.K_UP] = True
        yield from [pygame.K_UP] + [0] * 7
        if interrupted:
            raise KeyboardInterrupt

    keyboard(watch.Viewer, keys)
    assert main(["watch", "pretrained", "--out", "mine.npz"]) == 130 * interrupted
    stretches = recordings.load(Path("mine.npz"))
    assert [[step.action for step in stretch] for stretch in stretches] == [[3, 3, 3, 0, 0], [2, 2]]


def test_a_match_counts_down_pauses_ends_and_moves_up_a_level(keyboard, cli, monkeypatch):
    monkeypatch.setattr(versus, "RATE", 2)
    said, real = [], Canvas.text
    monkeypatch.setattr(
        Canvas,
        "text",
        lambda self, x, y, text, *a, **k: said.append(text) or real(self, x, y, text, *a, **k),
    )

    def until(words):
        said.clear()
        for _ in range(1000):
            if any(words in text for text in said):
                return
            yield 0
        pytest.fail(f"never said {words}")

    def keys(contest, held):
        ale = contest.game.ale
        yield from until("Level 1 of")
        assert "3" in said
        held[pygame.K_UP] = True
        yield from [0] * 40
        assert ale.getRAM()[50] < 40  # The left paddle is at the top.
        yield pygame.K_SPACE
        frame = ale.getEpisodeFrameNumber()
        yield from until("Paused")
        assert ale.getEpisodeFrameNumber() == frame
        yield pygame.K_SPACE
        contest.game.lost = 21
        ale.setRAM(13, 21)
        yield from until("You win!")
        yield pygame.K_SPACE
        yield from until("Level 2 of")
        ale.setRAM(emulator.CLOCK, 255)
        yield from until("clock stopped")
        yield pygame.K_1
        yield from until("Level 1 of")
        said.append("done")
        finished.append(True)

    finished = []
    keyboard(versus.Contest, keys)
    assert "stopped by the cartridge's clock" in cli("versus")
    assert finished
