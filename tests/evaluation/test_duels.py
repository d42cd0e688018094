import json
import threading
from types import ModuleType

import numpy as np
import pytest
from conftest import DATA, SMALL, train
from PIL import Image

import pgpong
from pgpong.evaluation import tournament

WEAK = DATA / "format-1/fast"


class Hider:
    """Keeps to the top of the court, and so misses nearly every ball."""

    def reset(self):
        self.frames = []

    def act(self, frame):
        self.frames = [*self.frames[:29], frame]
        return 2


class Diver(Hider):
    def act(self, frame):
        return super().act(frame) + 1


class Chaser:
    def reset(self):
        pass

    def act(self, frame):
        lit = frame[34:194, :, 1] != frame[12, 80, 1]
        ball, paddle = lit[:, 20:140].nonzero()[0], lit[:, 141].nonzero()[0]
        if not (len(ball) and len(paddle)) or abs(ball.mean() - paddle.mean()) < 8:
            return 0
        return 3 if ball.mean() > paddle.mean() else 2


def test_a_strong_agent_beats_a_blank_one_from_either_side(cli):
    words = ["versus", "pretrained", train("blank", 0, **SMALL), "--games=2", "--workers=0"]
    result = json.loads(cli(*words, "--json"))
    assert (result["games"], result["won"], result["points_won"]) == (2, 2, 42)
    assert result["points_lost"] == 42 - sum(result["scores"]) < 22


def test_python_gives_the_commands_json_and_names_both(cli):
    blank = train("blank", 0, **SMALL)
    score = pgpong.versus(WEAK, pgpong.load(blank), games=1, seed=3)
    assert score.as_dict() == json.loads(
        cli("versus", WEAK, blank, "--games=1", "--seed=3", "--json")
    )
    assert str(WEAK) in str(score)
    assert "blank" in str(score)


def test_each_player_sees_itself_on_the_right_in_a_frame_of_its_own():
    hider, diver = Hider(), Diver()
    pgpong.tournament(hider, diver, points=2)
    for player, row in ((hider, 36), (diver, 191)):
        frame = player.frames[-1]
        assert frame.flags.c_contiguous
        assert (frame[row, 141] != frame[12, 80]).any()
        assert (frame[row, 18] == frame[12, 80]).all()


def test_one_object_on_both_sides_plays_as_two():
    class Wrapped:
        def __init__(self):
            self.agent = pgpong.load(WEAK)

        def reset(self):
            self.agent.reset()

        def act(self, frame):
            return self.agent.act(frame)

    one = Wrapped()
    alone, apart = (pgpong.tournament(one, other, points=4) for other in (one, Wrapped()))
    assert alone.as_dict() == apart.as_dict()
    assert alone.names == ["Wrapped #1", "Wrapped #2"]
    one.lock = threading.Lock()
    with pytest.raises(pgpong.PgpongError, match="two objects"):
        pgpong.versus(one, one)


def test_a_class_can_hold_a_contest():
    module, named = ModuleType("ada"), Diver()
    module.reset, module.act, named.name = list, lambda frame: 2, "$\\grace$"
    result = pgpong.tournament(module, Chaser(), named, points=6)
    ada, chaser, grace = result.as_dict()["players"]
    assert [ada["agent"], chaser["agent"], grace["agent"]] == ["ada", "Chaser", "$\\grace$"]
    assert (result.points + result.points.T == 6 * (1 - np.eye(3))).all()
    assert chaser["interval"][1] > chaser["rating"] > max(ada["rating"], grace["rating"])
    assert "Chaser" in str(result).splitlines()[2]
    assert pgpong.plot(result)._repr_png_().startswith(b"\x89PNG")


def test_one_run_stands_for_its_snapshots(cli, refused, run):
    result = json.loads(
        cli("tournament", run, "--points=2", "--workers=0", "--json", "--out=t.png")
    )
    assert [player["trained_steps"] for player in result["players"]] == [0, pgpong.load(run).steps]
    assert np.sum(result["points"]) == 2
    with Image.open("t.png") as picture:
        assert picture.width > 600
    assert "two or more" in refused("tournament", DATA / "save_python2.p")


def test_a_tournament_is_the_same_on_any_number_of_workers():
    players = WEAK, DATA / "format-2"
    alone, shared = (pgpong.tournament(*players, points=2, workers=n).as_dict() for n in (0, 1))
    assert alone == shared


def test_each_shipped_level_has_a_name_of_its_own_that_opens_it():
    levels = tournament.entrants("pretrained")
    assert levels[-1].name == "pretrained"
    assert pgpong.load(levels[0].name).steps == levels[0].steps
    assert pgpong.tournament(levels[0], levels[-1], points=2, workers=0).labels[0] == "30,292 steps"


def test_an_endless_rally_is_cut_short_and_said_to_be(monkeypatch):
    monkeypatch.setattr(tournament, "STEPS_A_POINT", 5)
    result = pgpong.tournament(Hider(), Diver(), points=4)
    assert [result.as_dict()[key] for key in ("steps", "out_of_time")] == [20, 2]
    assert "left 2 short of points" in str(result)


def test_a_tournament_of_copies_has_no_interval():
    still = Hider()
    still.act = lambda frame: 0
    result = pgpong.tournament(still, still, points=4).as_dict()
    assert (result["distinct_games"], result["players"][0]["interval"]) == (1, None)


@pytest.mark.parametrize("points", [2, 6, 22, 40, 202])
def test_each_pair_plays_half_of_its_points_from_each_side(points):
    fixtures = tournament._fixtures(3, points, first_seed=7)
    for pair in ((0, 1), (0, 2), (1, 2)):
        for side in (0, 1):
            games = [game for game in fixtures if game[:2] == pair and game.seed % 2 == side]
            assert sum(game.points for game in games) == points // 2
    assert max(game.points for game in fixtures) <= tournament.POINTS_A_GAME


def test_a_short_video_gives_points_but_no_score(cli):
    words = ["versus", WEAK, WEAK, "--out=a.gif", "--seconds=0.2"]
    assert "last game unfinished" in cli(*words)
    result = json.loads(cli(*words, "--json"))
    assert (result["games"], result["truncated"], result["mean"]) == (0, 0, None)
