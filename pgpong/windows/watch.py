"""`watch`: the agent's games in a window, with a paddle that the user may take."""

import itertools
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from pgpong.drawing.court import HEIGHT, WIDTH
from pgpong.drawing.palette import BACKGROUND, FAINT
from pgpong.drawing.scene import PANEL, Scene
from pgpong.evaluation.agent import Agent
from pgpong.evaluation.matches import Match
from pgpong.evaluation.recording import Recorder, recording
from pgpong.evaluation.variant import Variant
from pgpong.system.output import say
from pgpong.windows.window import RATE, Window, held_action, opened, pygame

FOOTER = 32
SIZE = (WIDTH + PANEL, HEIGHT + FOOTER)
KEYS = (
    "Up, Down: take the paddle     A: give it back     S: saliency     R: restart",
    "Space: pause     N: next step     + and -: speed     F: full screen     Esc: quit",
)


@dataclass
class Controls:
    saliency: bool = False
    paused: bool = False
    human: bool = False
    restart: bool = False
    speed: float = 1
    steps_asked: int = 0

    def press(self, key: int) -> None:
        match key:
            case pygame.K_SPACE:
                self.paused = not self.paused
            case pygame.K_n:
                self.paused = True
                self.steps_asked += 1
            case pygame.K_s:
                self.saliency = not self.saliency
            case pygame.K_r:
                self.restart = True
            case pygame.K_PLUS | pygame.K_EQUALS | pygame.K_KP_PLUS:
                self.speed = min(self.speed * 2, 16)
            case pygame.K_MINUS | pygame.K_KP_MINUS:
                self.speed = max(self.speed / 2, 1 / 8)
            case pygame.K_UP | pygame.K_DOWN | pygame.K_a:
                self.human = key != pygame.K_a

    def __str__(self) -> str:
        parts = ["You are playing" if self.human else "The agent is playing"]
        parts.append("paused" if self.paused else f"speed {self.speed:g}x")
        return ", ".join(parts) + "."


class Viewer:
    def __init__(
        self,
        window: Window,
        agent: Agent,
        variant: Variant,
        controls: Controls,
        recorder: Recorder | None,
    ) -> None:
        self.window, self.agent, self.controls, self.recorder = window, agent, controls, recorder
        self.game, self.scene = variant.pong(), Scene(window.scale, footer=FOOTER)

    def play(self, seed: int) -> None:
        controls, game = self.controls, self.game
        controls.restart, owed = False, 0.0  # Frames of the game that the clock has paid for.
        self.match = Match(game, self.agent, seed, self._steer)
        for reward in self.match:
            if self.recorder:
                self.recorder.reward(game, reward)
            self.scene.follow(game, self.match.player)
            owed = max(owed - 1, 0)
            while owed < 1:
                self._tick()
                if controls.restart:
                    return
                asked = controls.steps_asked * game.most_frames
                owed += asked if controls.paused else controls.speed
                controls.steps_asked = 0
        say(f"Seed {seed}: {game.result}")
        for _ in range(2 * RATE):  # Time to read the score.
            self._tick()

    def _steer(self, advice: int) -> int:
        action = held_action() if self.controls.human else advice
        if self.recorder and self.controls.human:
            self.recorder.note(self.game, action)
        elif self.recorder:
            self.recorder.cut()
        return action

    def _tick(self) -> None:
        if self.window.scale != self.scene.canvas.scale:
            self.scene = Scene(self.window.scale, footer=FOOTER)
        canvas, status = self.scene.canvas, str(self.controls)
        if self.game.over:
            status = f"Game over: {self.game.result}."
        elif self.recorder:
            status += f" {len(self.recorder.steps):,} of your steps recorded."
        canvas.box(0, HEIGHT, SIZE[0], FOOTER, BACKGROUND)
        canvas.text(4, HEIGHT + 2, status, size=7)
        for line, keys in enumerate(KEYS):
            canvas.text(4, HEIGHT + 12 + 9 * line, keys, FAINT)
        self.scene.draw(self.game, self.match.player, self.controls.saliency)
        for key in self.window.show(canvas):
            self.controls.press(key)


def watch(agent: Agent, seed: int, variant: Variant, saliency: bool, out: Path | None) -> None:
    with (
        recording(out, variant.env) if out else nullcontext() as recorder,
        opened(f"{agent}, {variant}", SIZE) as window,
    ):
        viewer = Viewer(window, agent, variant, Controls(saliency), recorder)
        for game_seed in itertools.count(seed):
            viewer.play(game_seed)
