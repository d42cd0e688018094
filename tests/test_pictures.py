import base64
import itertools
import pickle
import re
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from conftest import DATA, SMALL, saved
from PIL import Image

import pgpong
from pgpong.pictures import curves, units, video, window
from pgpong.pictures.canvas import BLUE, COURT, GREEN, PINK
from pgpong.pictures.saliency import saliency
from pgpong.pictures.scene import Scene
from pgpong.plumbing.emulator import DOWN, STAY, UP, Pong
from pgpong.plumbing.history import COLUMNS, History
from pgpong.plumbing.matches import match

pygame = window.pygame


def count(image, colour, within=8):
    return int((np.abs(np.asarray(image, int) - colour).max(axis=-1) <= within).sum())


def test_a_gif_runs_at_true_speed_and_shows_the_game(cli):
    cli("record", "--out", "game.gif", "--seconds", 3, "--no-panel")
    game = Pong("ALE/Pong-v5")
    next(itertools.islice(match(game, pgpong.load(), 0), 177, None))
    with Image.open("game.gif") as gif:
        assert (gif.size, gif.n_frames, gif.info["duration"], gif.info["loop"]) == (
            (320, 420),
            60,
            50,
            0,
        )
        gif.seek(59)
        assert (
            np.abs(np.array(gif.convert("RGB"), int)[::2, ::2] - game.ale.getScreenRGB()).max() <= 8
        )


def test_an_mp4_is_h264_with_every_frame(cli):
    cli("record", "--out", "é 1.mp4", "--seconds", 2, "--saliency")
    with av.open("é 1.mp4") as file:
        stream = file.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt, stream.average_rate) == (
            "h264",
            "yuv420p",
            60,
        )
        frames = [frame.to_ndarray(format="rgb24") for frame in file.decode(stream)]
    assert len(frames) == 120
    assert count(frames[-1], COURT) > 90_000


def test_a_failed_recording_leaves_no_file(monkeypatch):
    real, frames = Scene.draw, itertools.count()
    monkeypatch.setattr(Scene, "draw", lambda *args: real(*args) if next(frames) < 5 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        video.record(pgpong.load(), Path("game.mp4"))
    assert not list(Path().iterdir())


def test_ages_stand_side_by_side(cli, run):
    cli("record", run, "--ages", "--out", "ages.gif", "--seconds", 1)
    with Image.open("ages.gif") as gif:
        gif.seek(10)
        halves = np.hsplit(np.array(gif.convert("RGB")), 2)
    assert all(count(half, COURT) > 90_000 for half in halves)


@pytest.mark.parametrize("source", [None, DATA / "save_python2.p", "dqn"])
def test_saliency_adds_up_to_the_decision_and_the_panel_shows_it(source):
    if source == "dqn":
        source = pgpong.train(
            recipe="dqn", out="run", steps=64, replay=100, workers=0, quiet=True, **SMALL
        )
    agent, game, scene = pgpong.load(source), Pong("ALE/Pong-v5"), Scene()
    for _ in itertools.islice(match(game, agent, 0), 0, 400, 20):
        assert saliency(agent).sum() == pytest.approx(agent.outputs[0], abs=1e-4)
        meter = np.asarray(scene.draw(game, agent))[318:330, 320:]
        assert count(meter, PINK if agent.outputs[0] > 0 else BLUE) == 0
    plain = np.array(scene.draw(game, agent))
    assert (plain != np.array(scene.draw(game, agent, True))).any()
    assert count(plain[:, :320], GREEN) > 0


def test_a_2016_units_picture_is_its_weights():
    agent = pgpong.load(DATA / "save_python2.p")
    network = agent.network
    assert np.array_equal(units.unit_images(network, [2]).ravel(), network.weights["W1"][:, 2])
    network.weights["W2"][:, 0] = [0.1, -5, 1]
    labels = [text.get_text() for text in units.units_figure(agent).axes[0].texts]
    assert labels[:3] == ["unit 1 votes DOWN", "unit 2 votes UP", "unit 0 votes UP"]


def test_a_curve_shows_the_games_and_their_mean(run):
    history = History(saved(run / "latest.pkl")["history"])
    dots, mean, zero = curves.score_figure({"run": [history]}).axes[0].lines
    assert dots.get_ydata().tolist() == history["score"].tolist()
    assert mean.get_ydata()[-1] == pytest.approx(history["score"].mean())
    assert list(zero.get_ydata()) == [0, 0]


def test_a_band_does_not_jump_where_its_shortest_run_ends():
    def steady(score, games):
        history = History(np.ones((games, len(COLUMNS))))
        history["steps"][:] = history["seconds"][:] = np.arange(1, games + 1)
        history["score"][:] = score
        return history

    for axes in curves.score_figure({"runs": [steady(-10, 5), steady(10, 8)]}).axes:
        *_, rest_of_longer, mean, _ = axes.lines
        assert set(mean.get_ydata()) == {0}
        assert rest_of_longer.get_xydata().tolist() == [[6, 10], [7, 10], [8, 10]]


def test_seeds_of_one_recipe_become_a_band(cli, run):
    for name, changes in {"my seed": {"seed": 1}, "$^other$": {"gamma": 0.9}}.items():
        pgpong.train(out=name, steps=2200, workers=0, quiet=True, **SMALL, **changes)
    other = saved("my seed/latest.pkl")
    other["settings"]["lookahead"] += 1  # As another release may store it. `fast` does not use it.
    Path("my seed/latest.pkl").write_bytes(pickle.dumps(other))
    cli("plot", run, "my seed", "$^other$", "--out", "curves.svg")
    drawn = Path("curves.svg").read_text(encoding="utf-8")
    assert "my * (2 seeds)" in drawn
    assert "$^other$" in drawn


def test_a_report_stands_alone_and_escapes_names(cli, refused, run):
    name = "a&b" if sys.platform == "win32" else "<script>a&b"
    cli("report", run.rename(name), "--games", 2)
    page = Path(name, "report.html").read_text(encoding="utf-8")
    assert "a&amp;b" in page
    assert "<script" not in page
    assert str(pgpong.evaluate(name, games=2, workers=0)).splitlines()[0] in page
    kinds = re.findall(r'(?:src|href)="([^;"]*)', page)
    assert sorted(kinds) == ["data:image/png"] * 5 + ["data:video/mp4"]
    Path(name, "report.html").write_text("mine")
    assert "not written by pgpong" in refused("report", name)


def test_show_gives_a_notebook_a_video():
    html = pgpong.show(seconds=0.5)._repr_html_()
    assert base64.b64decode(re.search(r'base64,([^"]*)', html)[1])[4:8] == b"ftyp"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_watch_points_to_record(refused, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(Path.cwd()))
    assert "record" in refused("watch")


def test_keys_pause_step_speed_up_and_close(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    keys = iter(
        [0, 0, pygame.K_SPACE, 0, pygame.K_n, 0, pygame.K_SPACE, pygame.K_PLUS, 0, pygame.K_ESCAPE]
    )
    frames, real = [], window.Window.tick

    def tick(self):
        frames.append(self.game.ale.getEpisodeFrameNumber())
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=next(keys)))
        real(self)

    monkeypatch.setattr(window.Window, "tick", tick)
    window.watch(pgpong.load())
    assert np.diff(frames).tolist() == [1, 1, 0, 0, 4, 0, 1, 2, 2]


def test_the_arrow_keys_take_the_paddle(monkeypatch):
    controls, held = window.Controls(), {pygame.K_UP: False, pygame.K_DOWN: True}
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
    assert controls.steer(UP) == UP
    controls.press(pygame.K_DOWN)
    assert controls.steer(UP) == DOWN
    held[pygame.K_DOWN] = False
    assert controls.steer(UP) == STAY
    controls.press(pygame.K_a)
    assert controls.steer(UP) == UP
