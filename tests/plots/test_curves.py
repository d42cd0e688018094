import os
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import saved

import pgpong
from pgpong.plots import curves
from pgpong.storage.history import History


def test_seeds_of_one_recipe_become_a_band(cli, run):
    # Another release may store another `lookahead`, which `fast` does not use.
    for name, changes in {
        "my seed": {"seed": 1, "lookahead": 9},
        "$^other$": {"gamma": 0.9},
    }.items():
        other = saved(run / "latest.pkl")
        other["settings"] |= changes
        Path(shutil.copytree(run, name), "latest.pkl").write_bytes(pickle.dumps(other))
    cli("plot", run, "my seed", "$^other$", "--out", "curves.svg")
    drawn = Path("curves.svg").read_text(encoding="utf-8")
    assert "my * (2 seeds)" in drawn
    assert "$^other$" in drawn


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


def test_the_rating_has_a_row_of_its_own_and_needs_no_computer():
    duels = np.array([[1000 * n, n, 5, 5, 10 * n] for n in range(1, 9)])
    points = np.array([[1000 * n, n, 1, 2, 0, 0, 0, 0] for n in range(1, 9)])
    both, only_duels = History({"points": points, "duels": duels}), History({"duels": duels})

    score, _, rating, rating_by_time = curves.score_figure({"a": [both], "b": [only_duels]}).axes
    assert (score.get_ylabel()[:14], rating.get_ylabel()[:6]) == ("training score", "rating")
    for line in rating.lines[:2]:
        assert line.get_xydata()[-1] == pytest.approx([8000, both.ratings()[1][-1]])
    assert rating_by_time.lines[0].get_xdata()[-1] == pytest.approx(8)

    alone, _ = curves.score_figure({"b": [only_duels]}).axes
    assert alone.get_ylabel() == rating.get_ylabel()
