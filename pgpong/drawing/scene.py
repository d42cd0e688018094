"""One frame of a game, with a panel of the agent's thinking, for windows and videos alike."""

from pgpong.atari.emulator import Pong
from pgpong.drawing import court, gauges, view
from pgpong.drawing.arrows import Arrows
from pgpong.drawing.canvas import Canvas
from pgpong.drawing.court import HEIGHT, WIDTH, Box
from pgpong.drawing.palette import BACKGROUND, GREEN
from pgpong.evaluation.agent import Agent, Player

PANEL = 160
LEFT, VIEW_TOP = WIDTH + 6, 14
MOVES = Box(LEFT, 110, PANEL - 12, 30)
OUTLOOK = Box(LEFT, 152, PANEL - 12, 48)


class Scene:
    def __init__(self, scale: int = 2, panel: bool = True, footer: int = 0) -> None:
        """`footer` is the height of a strip below, which is left to the caller."""
        self.canvas = Canvas(WIDTH + PANEL if panel else WIDTH, HEIGHT + footer, scale)
        self.panel = panel
        self.outlook = gauges.Outlook()
        self._arrows = Arrows(self.canvas, 0, 0)
        self._drawn: object = None

    def follow(self, game: Pong, player: Player) -> None:
        """Call this on frames that are not drawn, so that the outlook has no holes."""
        if isinstance(player, Agent):
            self.outlook.follow(game, player)

    def draw(self, game: Pong, player: Player, saliency: bool = False) -> Canvas:
        if saliency and isinstance(player, Agent):
            self._arrows.draw(game, player)
        else:
            court.draw(self.canvas, 0, 0, game)
        # The panel changes once a step, not once a frame.
        if self.panel and isinstance(player, Agent) and player.outputs is not self._drawn:
            self._drawn = player.outputs
            self.follow(game, player)
            self._draw_panel(game, player)
        return self.canvas

    def _draw_panel(self, game: Pong, agent: Agent) -> None:
        canvas = self.canvas
        canvas.box(WIDTH, 0, PANEL, HEIGHT, BACKGROUND)
        canvas.text(LEFT, 3, "What the green player's network sees", size=7)
        view.draw(canvas, LEFT, VIEW_TOP, agent)

        canvas.text(LEFT, MOVES.y - 11, gauges.moves_title(agent), size=7)
        gauges.draw_moves(canvas, MOVES, agent)

        canvas.text(LEFT, OUTLOOK.y - 11, "Its outlook for this point", size=7)
        if self.outlook.values:
            points = f"{self.outlook.values[-1]:+.2f} points"
            canvas.text(LEFT + OUTLOOK.width, OUTLOOK.y - 11, points, GREEN, 7, "right")
        self.outlook.draw(canvas, OUTLOOK, game, GREEN)
