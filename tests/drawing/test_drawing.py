import itertools
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import DATA, count, train

import pgpong
from pgpong.atari.emulator import Pong
from pgpong.drawing import court, gauges, names, saliency, scene, view
from pgpong.drawing.court import Thing
from pgpong.drawing.palette import BLUE, BROWN, GREEN, PALETTE, PINK
from pgpong.drawing.scene import Scene
from pgpong.evaluation.matches import Match
from pgpong.frames import COURT

AGENTS = ["pretrained", DATA / "save_python2.p", DATA / "format-1/dqn", "conv"]
every_kind = pytest.mark.parametrize("source", AGENTS, ids=lambda source: Path(source).name)


def playing(source, every=41):
    source = train("conv", 0, network="conv") if source == "conv" else source
    match = Match(Pong("ALE/Pong-v5"), pgpong.load(source), 0)
    for _ in itertools.islice(match, 80, 400, every):
        yield match.game, match.player


def colours(canvas):
    return PALETTE[canvas.pixels()]


def test_the_court_is_the_ataris_screen():
    for game, agent in playing("pretrained"):
        assert np.array_equal(colours(Scene(1, panel=False).draw(game, agent)), game.picture())


def test_a_new_game_is_not_drawn_in_the_resets_colours():
    match = Match(Pong("ALE/Pong-v5"), pgpong.load(), 0)
    image = colours(Scene(1, panel=False).draw(match.game, match.player))
    assert count(image, BROWN, 0) > 28_000
    assert count(image[COURT], GREEN, 0) == 4 * 16


@every_kind
def test_saliency_adds_up_to_the_decision(source):
    for game, agent in playing(source):
        pushes = saliency.by_cause(agent, game)
        assert sum(pushes.values()) == pytest.approx(saliency.lean(agent, agent.outputs), abs=1e-4)
        assert all(cause <= set(Thing) for cause in pushes)


@pytest.mark.parametrize(("sign", "colour", "other"), [(1, BLUE, PINK), (-1, PINK, BLUE)])
def test_saliency_points_at_the_thing_that_decides(sign, colour, other):
    """This network sees only what appears between the paddles, which can only be the ball."""
    agent = pgpong.load(DATA / "save_python2.p")
    weights = agent.network.weights
    weights["W1"][:] = 0
    weights["W1"].reshape(80, 80, -1)[:, 12:68, 0] = np.arange(12, 68)
    weights["W2"][0] = sign
    match = Match(Pong("ALE/Pong-v5"), agent, 0)
    next(frame for frame, _ in enumerate(match) if frame > 80 and abs(match.player.outputs[0]) > 0)

    pushes = saliency.by_cause(match.player, match.game)
    assert [cause for cause, push in pushes.items() if push] == [{Thing.BALL}]
    image = colours(Scene(1, panel=False).draw(match.game, match.player, True))[COURT]
    columns = (image == colour).all(axis=2).nonzero()[1]
    assert np.abs(columns - court.find(court.screen_now(match.game), Thing.BALL).x).max() <= 4
    assert count(image, other, 0) == 0


@every_kind
def test_saliency_never_covers_or_mimics_the_ball_and_paddles(source):
    drawing = Scene(1, panel=False)
    for game, agent in playing(source, every=23):
        image = colours(drawing.draw(game, agent, saliency=True))
        for colour in court.COLOURS.values():
            real = (game.picture()[COURT] == colour).all(axis=2)
            assert np.array_equal((image[COURT] == colour).all(axis=2), real)
        assert np.array_equal(image, colours(Scene(1, panel=False).draw(game, agent, True)))


@every_kind
def test_the_panel_shows_the_chances_and_the_inputs(source):
    drawing = Scene(scale=4)
    for game, agent in playing(source):
        image = colours(drawing.draw(game, agent))[:, 4 * scene.LEFT :]
        bars = [image[4 * (scene.MOVES.y + 3 + 9 * row)] for row in (0, 1)]
        lengths = [count(bars[0], BLUE, 0), count(bars[1], PINK, 0)]
        assert lengths == pytest.approx(4 * 107.6 * agent.chances[:2], abs=1)

        seen, actor = image[4 * scene.VIEW_TOP + 2 :: 4, 2::4][:80, :80], agent.actor
        if agent.settings.offsets:
            assert all(tuple(seen[y, x]) == view.NOW for x, y in actor.now.spots)
            assert count(image[: 4 * 94, : 4 * 80], view.GAP, 0) > 0
        elif agent.settings.pools == (1,):
            lit = actor.encoder.pixels(actor.now, actor.before)
            first, second = np.isin(np.arange(12_800), lit).reshape(2, 80, 80)
            assert np.array_equal((seen == view.NOW).all(axis=2), first)
            assert np.array_equal((seen == view.BEFORE).all(axis=2), second & ~first)


def test_the_outlook_is_the_value_at_each_of_the_last_steps():
    drawing, values = Scene(scale=4), {}
    for game, agent in playing("pretrained", every=1):
        drawing.follow(game, agent)
        values[game.steps] = gauges.value_of(agent)
    assert list(drawing.outlook.values) == list(values.values())[-gauges.OUTLOOK_STEPS :]

    drawing.outlook.values.extend([-0.5] * 30 + [0.5] * 30)
    x, y, width, height = (4 * n for n in scene.OUTLOOK)
    curve = colours(drawing.draw(game, agent))[y : y + height, x : x + width]
    early, late = ((curve[:, c] == GREEN).all(axis=1).nonzero()[0].mean() for c in (100, 500))
    assert (early, late) == pytest.approx((96 + 44, 96 - 44), abs=2)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("checkpoints/fast/best.pkl", "pretrained", ("fast", "pretrained")),
        ("a/fast/latest.pkl", "b/fast/best.pkl", ("a", "b")),
        ("run/snapshots/000000030187.pkl", "run/best.pkl", ("run", "run")),
        ("class/ada.pkl", "class/save.p", ("ada", "save")),
    ],
)
def test_agents_are_named_by_what_tells_them_apart(first, second, expected):
    assert names.own_names(SimpleNamespace(name=first), SimpleNamespace(name=second)) == expected


def test_ages_are_round():
    steps = [0, 512, 30_187, 999_700, 1_540_000]
    assert [names.age(n) for n in steps] == ["0", "512", "30k", "1M", "1.5M"]
