import base64
import itertools
import json
import re
from pathlib import Path

import av
import numpy as np
import pytest
from conftest import DATA, count
from PIL import Image

import pgpong
from pgpong.atari.emulator import Pong
from pgpong.drawing.canvas import Canvas
from pgpong.drawing.palette import BROWN, GREEN, PALETTE, WHITE, index
from pgpong.drawing.scene import Scene
from pgpong.evaluation.matches import Match
from pgpong.frames import COURT
from pgpong.videos import encoding, highlights
from pgpong.videos.highlights import Rally

NOVICE = DATA / "format-1/fast"


def frames_of(file):
    with av.open(file) as video:
        for frame in video.decode(video=0):
            yield frame.to_ndarray(format="rgb24")


def between_walls(frame, left=0):
    return frame[::2, ::2][COURT, left : left + 160]


@pytest.fixture
def lettered(monkeypatch):
    """All the text that is drawn, in order."""
    texts, real = [], Canvas.text

    def text(self, x, y, words, *args, **options):
        texts.append(words)
        real(self, x, y, words, *args, **options)

    monkeypatch.setattr(Canvas, "text", text)
    return texts


def test_a_gif_begins_at_the_serve_and_shows_the_game_at_true_speed(cli):
    cli("record", "pretrained", "--out", "game.gif", "--seconds", 1, "--no-panel")
    game = Pong("ALE/Pong-v5")
    pictures = (game.picture() for _ in Match(game, pgpong.load(), 0))
    served = itertools.dropwhile(lambda picture: not count(picture[COURT], WHITE), pictures)
    with Image.open("game.gif") as gif:
        assert (gif.size, gif.n_frames) == ((320, 420), 20)
        assert (gif.info["duration"], gif.info["loop"]) == (50, 0)
        for number, picture in enumerate(itertools.islice(served, 0, 60, 3)):
            gif.seek(number)
            assert np.array_equal(np.array(gif.convert("RGB"))[::2, ::2], picture)


def test_an_mp4_is_h264_with_every_frame(cli):
    cli("record", "pretrained", "--out", "é 1.mp4", "--seconds", 1, "--saliency")
    with av.open("é 1.mp4") as file:
        stream = file.streams.video[0]
        assert (stream.cctx.name, stream.cctx.pix_fmt) == ("h264", "yuv420p")
        assert (stream.average_rate, stream.frames) == (60, 60)
    assert count(between_walls(next(frames_of("é 1.mp4"))), WHITE, 30) == 8  # The ball.


def test_each_frame_of_an_mp4_is_its_own_picture():
    """The encoder works behind the drawing, which reuses its buffer."""
    pictures = np.full((20, 32, 320), index(BROWN), np.uint8)
    for number, picture in enumerate(pictures):
        picture[:, 16 * number : 16 * (number + 1)] = index(WHITE)
    encoding.write_video(pictures, Path("bar.mp4"), 60)
    decoded = np.array([*frames_of("bar.mp4")], int)
    assert np.abs(decoded - PALETTE[pictures]).mean(axis=(1, 2, 3)).max() < 3


def test_converting_only_what_changed_equals_converting_it_all():
    rng = np.random.default_rng(0)
    pictures = [rng.integers(len(PALETTE), size=(12, 20), dtype=np.uint8)]
    for changes in (1, 0, 30, 5):
        pictures.append(pictures[-1].copy())
        pictures[-1].flat[rng.integers(240, size=changes)] = rng.integers(100, size=changes)
    for picture, frame in zip(pictures, encoding._mp4_frames(pictures), strict=True):
        y, *hues = av.VideoFrame.from_ndarray(PALETTE[picture]).to_ndarray(format="yuv444p")
        means = np.reshape(hues, (2, 6, 2, 10, 2)).mean(axis=(2, 4))
        assert frame.to_ndarray().ravel() == pytest.approx([*y.flat, *means.flat], abs=1)


def test_a_failed_recording_leaves_no_file(cli, monkeypatch):
    real, frames = Scene.draw, itertools.count()
    monkeypatch.setattr(Scene, "draw", lambda *args: real(*args) if next(frames) < 5 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cli("record", "pretrained", "--out", "game.mp4")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("kind", [[], ["--highlights"], ["--ages"]], ids=str)
def test_difficulty_reaches_every_kind_of_video(cli, kind, monkeypatch):
    monkeypatch.setattr("pgpong.atari.emulator.MOST_FRAMES", 100)
    cli("record", NOVICE, "--out", "a.gif", "--seconds", 0.5, "--difficulty", 2, *kind)
    top = 14 if kind == ["--ages"] else 0
    assert 0 < count(between_walls(next(frames_of("a.gif"))[2 * top :]), GREEN) <= 4 * 8


def test_ages_stand_side_by_side(cli, run):
    cli("record", run, "--ages", "--out", "ages.gif", "--seconds", 0.5)
    halves = np.hsplit(next(frames_of("ages.gif")), 2)
    assert all(count(half, BROWN) > 90_000 for half in halves)


def test_show_gives_a_notebook_a_video_of_any_player():
    class Still:
        def reset(self):
            pass

        def act(self, frame):
            return 0

    clip = pgpong.show(Still(), seconds=0.5)
    assert base64.b64decode(re.search(r'base64,([^"]*)', clip._repr_html_())[1]) == clip.mp4
    assert "Still, playing ALE/Pong-v5" in clip._repr_html_()
    assert count(next(frames_of(clip.save("still.mp4"))), BROWN) > 90_000


def test_a_duel_names_its_players_and_ends_on_the_final_score(cli, lettered, monkeypatch):
    real = Pong.start

    def start_at_match_point(game, *args):
        real(game, *args)
        game.ale.setRAM(13, 20)
        game.ale.setRAM(14, 20)

    monkeypatch.setattr(Pong, "start", start_at_match_point)
    words = ["versus", NOVICE, DATA / "format-1/dqn", "--games", 1, "--json"]
    score = json.loads(cli(*words, "--out", "duel.gif"))
    assert score == json.loads(cli(*words))
    assert {"fast", "dqn"} <= set(lettered)
    assert not any("/" in text or ".pkl" in text for text in lettered)
    numbers = [int(text) for text in lettered if text.isdigit()]
    assert numbers == [score["points_lost"], score["points_won"]]


def test_a_duel_ends_after_its_seconds(cli):
    cli("versus", "pretrained", "pretrained", "--out", "duel.gif", "--seconds", 0.5)
    frames = list(frames_of("duel.gif"))
    assert [frame.shape for frame in frames] == [(420, 640, 3)] * 10
    assert count(between_walls(frames[0], left=80), WHITE) == 8


def test_highlights_are_the_long_rallies_and_the_comebacks():
    dull = Rally(0, 150, 1, [0.1, 0.2])
    long = Rally(200, 1200, 1, [0.1, 0.2])
    comeback = Rally(1300, 1500, 1, [0, -0.8, 0.9])
    chosen = highlights.choose([dull, long, comeback], frames=700)
    assert chosen == [(long, range(780, 1200)), (comeback, range(1300, 1500))]


def test_highlights_fit_their_time_and_keep_their_order():
    rng = np.random.default_rng(0)
    for frames in rng.integers(60, 3000, 50):
        ends = np.cumsum(rng.integers(60, 900, 40)).reshape(-1, 2).tolist()
        rallies = [Rally(start, end, 1, rng.uniform(-1, 1, 9).tolist()) for start, end in ends]
        chosen = highlights.choose(rallies, frames)
        left = frames - sum(len(shown) + highlights.PAUSE for _, shown in chosen)
        assert 0 <= left < highlights.SHORTEST
        assert all(rally.start <= shown.start < shown.stop == rally.end for rally, shown in chosen)
        assert all(a.stop < b.start for (_, a), (_, b) in itertools.pairwise(chosen))


@pytest.mark.parametrize("source", [NOVICE, DATA / "save_python2.p"], ids=["critic", "sampler"])
def test_each_highlight_ends_with_its_point(cli, source, monkeypatch):
    monkeypatch.setattr("pgpong.atari.emulator.MOST_FRAMES", 700)
    cli("record", source, "--highlights", "--seconds", 6, "--no-panel", "--out", "best.gif")
    frames = list(frames_of("best.gif"))
    has_ball = [count(between_walls(frame), WHITE) > 0 for frame in frames]
    assert has_ball[0]
    assert 80 <= len(frames) <= 120
    points = [i for i in range(1, len(frames)) if has_ball[i - 1] and not any(has_ball[i : i + 5])]
    assert points
    assert not any(np.array_equal(frames[i - 2][:48], frames[i + 2][:48]) for i in points)


def test_highlights_refuse_what_they_cannot_be(refused):
    assert "--highlights" in refused("record", "pretrained", "--highlights", "--out", "a.npz")
    assert "--ages" in refused("record", "pretrained", "--highlights", "--ages", "--out", "a.gif")
