import base64
import itertools
import os
import pickle
import re
import shutil
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from conftest import DATA, SMALL, count, saved, train
from PIL import Image

import pgpong
from pgpong.atari.emulator import Pong
from pgpong.drawing import saliency, scene
from pgpong.drawing.canvas import BLUE, COURT, GREEN, ORANGE, PINK, TEXT
from pgpong.drawing.scene import Scene
from pgpong.evaluation.matches import Match
from pgpong.plots import curves, units
from pgpong.storage.history import History
from pgpong.videos import video


def test_a_gif_runs_at_true_speed_and_shows_the_game(cli):
    cli("record", "pretrained", "--out", "game.gif", "--seconds", 3, "--no-panel")
    game = Pong("ALE/Pong-v5")
    next(itertools.islice(Match(game, pgpong.load(), 0), 177, None))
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
    cli("record", "pretrained", "--out", "é 1.mp4", "--seconds", 2, "--saliency")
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
    assert sorted(kinds) == ["data:image/png"] * 7 + ["data:video/mp4"]
    Path(name, "report.html").write_text("mine")
    assert "not written by pgpong" in refused("report", name)
    assert pgpong.report(name, games=1, out="elsewhere.html").read_text("utf-8").startswith("<!doc")


def test_show_gives_a_notebook_a_video():
    html = pgpong.show(seconds=0.5)._repr_html_()
    assert base64.b64decode(re.search(r'base64,([^"]*)', html)[1])[4:8] == b"ftyp"


AGENTS = [None, DATA / "save_python2.p", DATA / "format-1/dqn", "conv"]


def playing(source):
    source = train("conv", 0, network="conv") if source == "conv" else source
    match = Match(Pong("ALE/Pong-v5"), pgpong.load(source), 0)
    for _ in itertools.islice(match, 80, 400, 40):
        yield match.game, match.player


@pytest.mark.parametrize("source", AGENTS, ids=str)
def test_saliency_adds_up_to_the_decision(source):
    for game, agent in playing(source):
        push = saliency.pushes(agent)
        assert push.sum() == pytest.approx(saliency.lean(agent, agent.outputs), abs=1e-4)
        assert (scene.screen(game, agent, True) != scene.screen(game, agent)) == push.any()


def test_saliency_is_drawn_anew_for_each_step():
    for game, agent in playing(None):
        shown = scene.screen(game, agent, True)
        scene._saliency_marks.cache_clear()
        assert shown == scene.screen(game, agent, True)


@pytest.mark.parametrize("source", AGENTS, ids=str)
def test_the_panel_shows_the_chances_the_value_and_the_inputs(source):
    drawing = Scene(scale=4)
    for game, agent in playing(source):
        image = np.asarray(drawing.draw(game, agent))
        left, value = 4 * scene.LEFT, agent.learner.value(agent.outputs)
        for row, colour in enumerate((BLUE, PINK)):
            bar = image[4 * (151 + 10 * row), left + 96 : left + 352]
            assert count(bar, colour, 0) == pytest.approx(256 * agent.chances[row], abs=1)
        if value is not None:
            meter = image[4 * 195, left:]
            drawn = count(meter, GREEN, 0) - count(meter, ORANGE, 0)
            assert drawn == pytest.approx(240 * np.clip(value, -1, 1), abs=1)

        view = image[4 * scene.VIEW_TOP + 3 :: 6, left + 3 :: 6][:80, :80]
        appeared, vanished = np.isin(np.arange(12_800), saliency.lit_places(agent)).reshape(
            2, 80, 80
        )
        if agent.settings.offsets:
            assert all(tuple(view[y, x]) == TEXT for x, y in agent.actor.now.spots)
            assert count(view, GREEN, 0) > 0
        elif agent.settings.pools == (1,):
            assert np.array_equal((view == TEXT).all(axis=2), appeared)
            assert np.array_equal((view == ORANGE).all(axis=2), vanished & ~appeared)


def test_a_2016_units_picture_is_its_weights():
    agent = pgpong.load(DATA / "save_python2.p")
    assert np.array_equal(units.unit_images(agent, [2]).ravel(), agent.network.weights["W1"][:, 2])
    agent.network.weights["W2"][:, 0] = [0.01, -50, 1]
    labels = [text.get_text() for text in pgpong.weights(agent).axes[0].texts]
    assert labels[:3] == ["unit 1 votes DOWN", "unit 2 votes UP", "unit 0 votes UP"]


def test_the_offsets_picture_says_go_up_for_a_ball_above_the_paddle():
    drawing = pgpong.weights()
    rows = {axes.get_ylabel(): axes.images[0].get_array() for axes in drawing.axes[::4]}
    assert list(rows) == ["UP", "DOWN", "STAY", "winning\nthe point"]
    lean = rows["UP"] - rows["DOWN"]
    assert lean[:12, 16:27].mean() > 0 > lean[21:, 16:27].mean()


def test_a_convolutions_picture_has_its_filters():
    agent = pgpong.load(train("conv", 0, network="conv"))
    sheet = pgpong.weights(agent).axes[1].images[0].get_array()
    assert np.allclose(sheet[:8, 9:17], agent.network.weights["C1"][::2, 1].reshape(8, 8))


def test_a_curve_shows_the_games_and_the_recent_points(run):
    history = History(saved(run / "latest.pkl"))
    dots, curve, zero = pgpong.plot(run).axes[0].lines
    assert dots.get_ydata().tolist() == history.games["score"].tolist()
    assert curve.get_ydata()[-1] == pytest.approx(history.recent_score())
    assert list(zero.get_ydata()) == [0, 0]


def test_a_band_does_not_jump_where_its_shortest_run_ends():
    def steady(won, lost, rows):
        return History(
            {"points": np.array([[n + 1, n + 1, won, lost, 0, 0, 0, 0] for n in range(rows)])}
        )

    for axes in curves.score_figure({"runs": [steady(1, 2, 5), steady(2, 1, 7)]}).axes:
        *_, rest_of_longer, mean, _ = axes.lines
        assert np.allclose(mean.get_ydata(), 0)
        assert np.allclose(rest_of_longer.get_xydata(), [[6, 10.5], [7, 10.5]])


def test_a_copy_is_no_second_seed_and_any_name_can_be_drawn(cli, run):
    name = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "café"
    shutil.copytree(run, name)
    labels = [text.get_text() for text in pgpong.plot(run, name, run).legends[0].texts]
    assert len(labels) == 2
    assert not any("seeds" in label for label in labels)
    cli("plot", name, "--out", "a.svg")


def test_two_agents_can_be_filmed(cli, monkeypatch):
    monkeypatch.setattr("pgpong.atari.emulator.MOST_FRAMES", 90)
    assert "clock stopped 2" in cli("versus", "pretrained", "pretrained", "--out", "duel.gif")
    with Image.open("duel.gif") as gif:
        assert count(gif.convert("RGB"), COURT) > 90_000
