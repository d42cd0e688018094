import pytest
from conftest import SMALL_FLAGS

import pgpong
from pgpong.cli.parsing import COMMANDS


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("--lerning-rate 1", "--learning-rate"),
        ("trian", "train"),
        ("--env ALE/Breakout-v5", "ALE/Pong-v5"),
        ("--recipe ppo", "classic"),
        ("--gamma 1.5", "from 0 to 1"),
        ("--gamma nan", "from 0 to 1"),
        ("--steps -1", "at least 0"),
        ("--steps many", "whole number"),
        ("--minutes inf", "--minutes"),
        ("--workers -1", "--workers"),
        ("--pools 3", "divide 80"),
        ("--recipe classic --clip 0.1", "--recipe fast"),
        ("--recipe dqn --replay 10", "hold a batch"),
        ("--start-from nowhere", "does not exist"),
        ("--start-from pretrained --hidden 3", "--hidden 3"),
        ("eval nowhere.pkl", "does not exist"),
        ("eval .", "no best.pkl"),
        ("eval pretrained --games 0", "--games"),
        ("eval pretrained --seed -1", "--seed"),
        ("eval pretrained --env CartPole-v1", "ALE/Pong-v5"),
        ("record pretrained --out game.avi", ".mp4 or .gif"),
        ("record pretrained --out nowhere/game.gif", "does not exist"),
        ("record pretrained --out game.gif --seconds 0", "--seconds"),
        ("record pretrained --out game.gif --games 2", "--games"),
        ("record pretrained --out game.npz --seconds 2", "--seconds"),
        ("record pretrained", "--out"),
        ("watch", "pretrained"),
        ("watch pretrained --out mine.txt", ".npz"),
        ("versus pretrained --json", "second agent"),
        ("versus pretrained --seconds 2", "second agent"),
        ("versus pretrained pretrained --seconds 2", "without --out"),
        ("versus pretrained pretrained --out a.gif --workers 2", "--workers"),
        ("versus pretrained pretrained --mode 1", "computer"),
        ("versus pretrained pretrained --difficulty 1", "computer"),
        ("eval pretrained --difficulty 4", "from 0 to 3"),
        ("tournament", "no run"),
        ("tournament pretrained --points 1", "--points"),
        ("tournament pretrained --out a.gif", ".png"),
        ("versus pretrained --level 99", "--level"),
        ("--steps 1,5M", "1.5M"),
        ("--steps 200.000", "200000"),
        ("--moves up", "two or more"),
        ("--moves up sideways", "stay"),
        ("--network conv --offsets 2", "whole frames"),
        ("--imitate nowhere.npz", "does not exist"),
        ("check nowhere.py", "nowhere.py"),
        ("sweep hidden=8 --seeds 1,2,3", "--seeds"),
        ("sweep rate_halves=50,000,100,000", "50k,100k"),
        ("sweep replay=12,500", "50k,100k"),
        ("sweep learning_rate=0,001", "0.001"),
        ("plot --out a.png", "no run"),
        ("weights --out a.txt", ".png"),
        ("report nowhere", "not a run"),
        ("gridworld --alpha 2", "--alpha"),
        ("gridworld --gamma 1", "--gamma"),
        ("gridworld --epsilon -1", "--epsilon"),
        ("gridworld --out a.png", ".gif"),
        ("sweep learning_rat=1,2", "learning_rate?"),
        ("sweep hidden=8,many", "whole number"),
        ("sweep hidden", "hidden=A,B"),
        ("sweep seed=1,2", "--seeds"),
    ],
)
def test_a_mistake_names_its_fix(refused, line, fix):
    assert fix in refused(*line.split())


def test_flags_keep_their_spellings(cli):
    words = "train --steps 9 --steps=0 --no-split --pools 2,4 8 --learning-rate 1e-2 --workers 0"
    cli(*words.split(), *SMALL_FLAGS, "--env", "PongNoFrameskip-v4", "--quiet")
    settings = pgpong.load("checkpoints/fast").settings
    assert (settings.split, settings.pools, settings.learning_rate) == (False, (2, 4, 8), 0.01)


def test_version_and_help(cli):
    assert cli("--version").split() == ["pgpong", pgpong.__version__]
    for name in COMMANDS:
        assert name in cli("--help")
        assert "--" in cli(name, "--help")
