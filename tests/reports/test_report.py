import html
import re
import sys
from pathlib import Path

import pytest
from conftest import SMALL, contents, saved, train

import pgpong
from pgpong.evaluation import tournament
from pgpong.evaluation.agent import PRETRAINED, Agent
from pgpong.plots import behaviour, weights
from pgpong.reports import pictures
from pgpong.storage.history import History


@pytest.fixture(autouse=True)
def smaller(monkeypatch):
    """Short games and videos, all in this process."""
    monkeypatch.setattr("pgpong.evaluation.scoring.worker_count", lambda *_: 0)
    monkeypatch.setattr("pgpong.atari.emulator.MOST_FRAMES", 600)
    monkeypatch.setattr(pictures, "SECONDS", 0.2)
    monkeypatch.setattr(weights, "STEPS", 50)
    monkeypatch.setattr(behaviour, "XS", range(132, 140, 4))


def ages_table(page):
    """The cells of each age's row."""
    rows = re.search(r'class="ages">(.*?)</table>', page, re.S)[1].split("<tr>")[3:]
    return [re.findall(r"<t[hd][^>]*>(.*?)</t", row) for row in rows]


def media(page):
    return sorted(re.findall(r'(?:src|href)="([^;"]*)', page))


def test_a_report_stands_alone_and_escapes_names(cli, refused, run):
    name = "a&b" if sys.platform == "win32" else "<script>a&b"
    cli("report", run.rename(name), "--games", 2)
    page = Path(name, "report.html").read_text(encoding="utf-8")
    assert "a&amp;b" in page
    assert "<script" not in page
    assert str(pgpong.evaluate(name, games=2)).splitlines()[0] in html.unescape(page)
    assert media(page) == ["data:image/png"] * 7 + ["data:video/mp4"] * 2

    young, old = ages_table(page)
    played = tournament.tournament(tournament.entrants(name), points=2)
    score = History(saved(Path(name, "latest.pkl"))).recent_score()
    won, lost = played.points[1, 0], played.points[0, 1]
    assert old[1:] == [f"{score:+.1f}", played.rating_text(1), f"{won}–{lost}", ""]
    assert young[0] == "0"

    Path(name, "report.html").write_text("mine")
    assert "not written by pgpong" in refused("report", name)


def test_the_pretrained_agents_report_is_written_here(cli, monkeypatch):
    monkeypatch.setattr("pgpong.reports.report.MOST_AGES", 2)
    before = contents(PRETRAINED)
    assert cli("report", "pretrained", "--games", 1).endswith("Wrote report.html\n")
    assert contents(PRETRAINED) == before
    youngest = Agent.load(min((PRETRAINED / "snapshots").iterdir()))
    scores = [pgpong.evaluate(agent, games=1).scores[0] for agent in (youngest, "pretrained")]
    rows = ages_table(Path("report.html").read_text(encoding="utf-8"))
    assert [float(row[1]) for row in rows] == scores


def test_a_run_that_never_met_the_computer_has_a_report():
    run = train("rival", 1000, opponent="pretrained", **SMALL)
    page = pgpong.report(run, games=1, out="elsewhere.html").read_text(encoding="utf-8")
    assert "Rating by age" in page
    assert "Score by age" not in page
    assert "against pretrained" in page
    assert "nan" not in str(ages_table(page))
