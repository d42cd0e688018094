import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, SMALL, saved, train, weights_of

from pgpong.atari.emulator import Pong
from pgpong.cli.main import main
from pgpong.homework import colours, running, training
from pgpong.homework.exercises import EXERCISES

NAMES = [exercise.__name__ for exercise in EXERCISES]
RUN = Path("checkpoints/homework")
ANSWERS = """
import numpy as np

def preprocess(frame):
    court = frame[35:195:2, ::2, 0]
    return (court != frame[12, 80, 0]).ravel()

def forward(model, x):
    hidden = np.maximum(x @ model["W1"], 0)
    return hidden, hidden @ model["W2"]

def backward(model, x, hidden, d_outputs):
    d_hidden = (d_outputs @ model["W2"].T) * (hidden > 0)
    return {"W1": x.T @ d_hidden, "W2": hidden.T @ d_outputs}

def discount(rewards, gamma):
    returns, total = np.zeros(len(rewards)), 0
    for t in reversed(range(len(rewards))):
        later = total if rewards[t] == 0 else 0
        returns[t] = total = rewards[t] + gamma * later
    return returns

def normalise(x):
    return (x - x.mean()) / (x.std() + 1e-8)

def policy_gradient(went_up, chance_of_up, advantage):
    return (went_up - chance_of_up) * advantage

def rmsprop(w, gradient, mean_square, rate):
    new = 0.99 * mean_square + 0.01 * gradient**2
    return w + rate * gradient / (np.sqrt(new) + 1e-5), new

def advantages(rewards, values, gamma, lam):
    result, total = np.zeros(len(rewards)), 0
    for t in range(len(rewards) - 1, -1, -1):
        carry = gamma * (rewards[t] == 0)
        error = rewards[t] + carry * values[t + 1] - values[t]
        result[t] = total = error + carry * lam * total
    return result

def clip(ratio, advantage, limit):
    return np.where((ratio - 1) * np.sign(advantage) > limit, 0, ratio * advantage)
"""
UNNAMED = "The numbers are wrong"
ROUNDED = """out = np.zeros_like({0})
    out[:] = {1}
    return out"""
MISTAKES = [  # The exercise, the right text, the wrong text, and the hint.
    ("preprocess", "    court =", "    frame[0] = 1\n    court =", "in place"),
    ("preprocess", "frame[12, 80, 0]", "144", "just after a reset"),
    ("preprocess", "frame[12, 80, 0]", "0", "background is left in"),
    ("preprocess", "35:195:2", "34:194:2", "a row out"),
    ("preprocess", ", ::2", ", 1::2", "a column out"),
    ("preprocess", ").ravel()", ")", "still an image"),
    ("preprocess", ").ravel()", ").T.ravel()", "column after column"),
    ("preprocess", "court !=", "court ==", "wrong way round"),
    ("preprocess", "court != frame[12, 80, 0]", "court > 144", UNNAMED),
    ("forward", 'np.maximum(x @ model["W1"], 0)', 'x @ model["W1"]', "ReLU is forgotten"),
    ("forward", 'hidden @ model["W2"]', 'np.maximum(hidden @ model["W2"], 0)', "may be negative"),
    ("forward", "return hidden,", "return hidden.squeeze(),", "shape (5,)"),
    ("backward", " * (hidden > 0)", "", "ReLU mask"),
    ("backward", "(hidden > 0)", "hidden", UNNAMED),
    ("discount", "total if rewards[t] == 0 else 0", "total", "no reset"),
    ("discount", "reversed(range(len(rewards)))", "range(len(rewards))", "the wrong way"),
    ("discount", "reversed(range(len(rewards)))", "reversed(range(len(rewards) - 1))", UNNAMED),
    ("discount", "gamma * later", "0.99 * later", "gamma that it is given"),
    (
        "discount",
        "returns, total = np.zeros(len(rewards))",
        "returns, total = np.zeros_like(rewards)",
        "rounds",
    ),
    ("discount", "    return returns\n", "", "returns nothing"),
    ("normalise", "return (x - x.mean())", "x -= x.mean()\n    return x", "in place"),
    ("normalise", " + 1e-8", "", "divides by zero"),
    ("normalise", "x.std()", "x.std(ddof=1)", "n - 1"),
    ("normalise", "x.std()", "x.var()", "variance"),
    ("normalise", "x.mean()", "np.median(x)", UNNAMED),
    ("normalise", "x.mean()", "x[99]", "IndexError on line 24"),
    ("normalise", "(x - x.mean())", "x[1:]", "shape (4,)"),
    ("policy_gradient", "(went_up - chance_of_up)", "(chance_of_up - went_up)", "sign is flipped"),
    ("policy_gradient", "(went_up - chance_of_up)", "(1 - chance_of_up)", "taken to be UP"),
    (
        "policy_gradient",
        "return (went_up - chance_of_up) * advantage",
        ROUNDED.format("went_up", "(went_up - chance_of_up) * advantage"),
        "rounds when `went_up`",
    ),
    ("rmsprop", "w + rate", "w - rate", "sign is flipped"),
    ("rmsprop", "np.sqrt(new) + 1e-5", "np.sqrt(new + 1e-5)", "inside the root"),
    ("rmsprop", "np.sqrt(new)", "np.sqrt(mean_square)", "old mean square"),
    ("rmsprop", " + 1e-5", "", "EPSILON is forgotten"),
    ("rmsprop", "rate * gradient", "rate**2 * gradient", UNNAMED),
    ("advantages", "carry * values", "gamma * values", "TD error has no reset"),
    ("advantages", "carry * lam", "gamma * lam", "sum has no reset"),
    ("advantages", "carry * lam", "carry", "Lam is left out"),
    (
        "advantages",
        "result, total = np.zeros(len(rewards))",
        "result, total = np.zeros_like(rewards)",
        "rounds",
    ),
    ("advantages", "- 1, -1, -1", "- 1, 0, -1", UNNAMED),
    ("advantages", "def advantages", "def advantage", "no function"),
    ("clip", "(ratio - 1) * np.sign(advantage)", "abs(ratio - 1)", "both ways"),
    ("clip", "np.sign(advantage)", "advantage", UNNAMED),
    ("clip", "> limit", "> 0.2", UNNAMED),
]
AS_IN_2016 = """
def preprocess(frame):
    court = frame[35:195:2, ::2, 0].copy()
    court[court == 144] = 0
    court[court == 109] = 0
    court[court != 0] = 1
    return court.astype(float).ravel()
"""
PLAIN_LOOPS = """
def preprocess(frame):
    lit = []
    for row in range(210):
        for column in range(160):
            red = frame[row][column][0]
            background = frame[12][80][0]
            kept = row >= 35 and row < 195
            kept = kept and row % 2 == 1
            kept = kept and column % 2 == 0
            value = 0
            if red != background:
                value = 1
            if kept:
                lit.append(value)
    return lit
"""
LISTS = """
def as_lists(value):
    if isinstance(value, dict):
        return {key: part.tolist() for key, part in value.items()}
    return [part.tolist() for part in value]

for name in NAMES:
    globals()[name] = lambda *given, real=globals()[name]: as_lists(real(*given))
""".replace("NAMES", str(NAMES))
DATACLASS = """
@dataclass
class Step:
    reward: float
    limit: ClassVar[int] = 1
"""
RIGHT = {
    "plain loops": ANSWERS + PLAIN_LOOPS,
    "a dataclass": "from __future__ import annotations\nfrom dataclasses import dataclass\n"
    + f"from typing import ClassVar\n{ANSWERS}{DATACLASS}",
    "a main guard": ANSWERS + "if __name__ == '__main__':\n    raise SystemExit",
    "floats only": ANSWERS.replace(
        "return (x - x.mean())", "x = x.copy()\n    x -= x.mean()\n    return x"
    ),
    "as Notepad saves it": ANSWERS.replace("\n", "\r\n").encode("utf-8-sig"),
    "the tutorial's programs": ANSWERS
    + "from pong_2016 import preprocess, forward, backward, discount, normalise, rmsprop\n"
    + "from pong_fast import advantages, clip",
}


@pytest.fixture
def check(capsys, monkeypatch):
    """Mark a text. Return the exit code, each exercise's line, and the rest of what is printed."""
    monkeypatch.setattr(training, "SETTINGS", training.SETTINGS | SMALL)

    def run(text, *flags, file="mine.py"):
        Path(file).write_bytes(text if isinstance(text, bytes) else text.encode())
        code = main(["check", file, *flags])
        out, err = capsys.readouterr()
        lines = out.splitlines(keepends=True)
        marks = dict(line.strip().split(maxsplit=1) for line in lines[:9])
        return code, marks, "".join(lines[9:]) + err

    return run


def test_the_blank_homework_is_all_still_to_do(check):
    code, marks, rest = check((ROOT / "tutorial/homework.py").read_bytes())
    assert marks == dict.fromkeys(NAMES, "Not written yet.")
    assert (code, rest) == (1, "pgpong: 0 of 9 passed.\n")


@pytest.mark.parametrize(("name", "right", "wrong", "hint"), MISTAKES)
def test_each_mistake_fails_and_the_classic_ones_are_named(check, name, right, wrong, hint):
    assert ANSWERS.count(right) == 1
    code, marks, rest = check(ANSWERS.replace(right, wrong))
    assert hint in marks.pop(name)
    assert (code, set(marks.values())) == (1, {"passed"})
    if hint == UNNAMED:
        assert f"An example for {name}:" in rest
        assert len(rest.splitlines()) <= 10


def test_a_wrong_number_is_shown_on_a_tiny_input(check):
    text = ANSWERS.replace("gamma * later", "gamma * gamma * later")
    assert check(text.replace("frame[12, 80, 0]", "144"))[2] == (
        "\nAn example for preprocess:\n"
        "  frame          frame[35, 0] is [109, 118, 43], and the background is [109, 118, 43]\n"
        "  should give    0 at index 0\n"
        "  yours gives    1 there; 6,382 of the 6,400 differ\n"
        "\nAn example for discount:\n"
        "  rewards        [0, 0, 1, 0, 0, -1]\n"
        "  gamma          0.5\n"
        "  should give    [0.25, 0.5, 1, -0.25, -0.5, -1]\n"
        "  yours gives    [0.0625, 0.25, 1, -0.0625, -0.25, -1]\n"
        "pgpong: 7 of 9 passed.\n"
    )


@pytest.mark.parametrize("style", RIGHT)
def test_any_right_python_passes(check, style):
    code, marks, _ = check(RIGHT[style])
    assert (code, set(marks.values())) == (0, {"passed"})


def test_the_files_beside_the_homework_can_be_imported_at_any_time(check):
    Path("week 1").mkdir()
    Path("week 1/my_answers.py").write_text(ANSWERS)
    Path("week 1/my_late_one.py").write_text("def scale(x):\n    return x[99]")
    text = (
        "from my_answers import *\ndef normalise(x):\n    import my_late_one as m\n    m.scale(x)"
    )
    before = list(sys.path)
    _, marks, _ = check(text, file="week 1/mine.py")
    assert "IndexError on line 2 of my_late_one.py" in marks.pop("normalise")
    assert (set(marks.values()), sys.path) == ({"passed"}, before)


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "for _ in iter(int, 1): x + 1",
        "while True:\n        try: x[99]\n        except: pass",
    ],
)
def test_a_loop_that_does_not_end_is_stopped(check, monkeypatch, loop):
    monkeypatch.setattr(running, "CALL_SECONDS", 0.1)
    _, marks, _ = check(f"{ANSWERS}def normalise(x):\n    {loop}")
    assert "does not seem to end on line" in marks.pop("normalise")
    assert set(marks.values()) == {"passed"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = (\n", "mine.py has a syntax error on line 1"),
        ("import my_broken_one", "my_broken_one.py has a syntax error on line 3"),
        ("\nimport nothing_", "line 2"),
        ("while 1: pass", "does not seem to end"),
        ("x = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_that_cannot_be_run_gets_one_line(check, monkeypatch, text, cause):
    monkeypatch.setattr(running, "FILE_SECONDS", 0.2)
    Path("my_broken_one.py").write_text("\n\nx = (")
    code, _, rest = check(text)
    assert (code, cause in rest, rest.count("\n")) == (1, True, 1)


def test_a_screen_in_colour_is_the_emulators_own_frame_throughout_a_game():
    game, rng = Pong("ALE/Pong-v5"), np.random.default_rng(0)
    game.start(rng)
    while not game.over:
        if game.steps % 10 == 0:
            assert np.array_equal(colours.in_colour(game.screen), game.picture())
        game.step(rng.integers(6))
    assert np.array_equal(colours.in_colour(game.screen), game.picture())


def distance(first, second):
    ours, theirs = (saved(Path(run, "latest.pkl"))["weights"] for run in (first, second))
    return max(np.abs(theirs[name] - w).mean() for name, w in ours.items())


@pytest.fixture(scope="module")
def lessons_run(tmp_path_factory):
    return train(tmp_path_factory.mktemp("lesson"), 192, **training.SETTINGS | SMALL)


@pytest.mark.parametrize("style", ["", AS_IN_2016, LISTS], ids=["plain", "as in 2016", "lists"])
def test_right_answers_train_as_the_package_does(check, lessons_run, style):
    assert check(ANSWERS + style, "--train", "--steps=192")[0] == 0
    assert distance(RUN, lessons_run) < 1e-6


SPOILED = """
def spoil(value):
    if isinstance(value, dict):
        return {key: spoil(part) for key, part in value.items()}
    return tuple(map(spoil, value)) if isinstance(value, tuple) else np.roll(value, 1)

def NAME(*given, real=NAME):
    import os
    return spoil(real(*given)) if os.path.exists("checkpoints") else real(*given)
"""


@pytest.mark.parametrize("name", NAMES)
def test_spoiling_any_one_function_changes_the_training(check, lessons_run, name):
    assert check(ANSWERS + SPOILED.replace("NAME", name), "--train", "--steps=192")[0] == 0
    assert distance(RUN, lessons_run) > 1e-5


IN_TRAINING = """
def normalise(x, real=normalise):
    import os, signal
    if os.path.exists("checkpoints") and os.path.exists("once"):
        os.remove("once")
        ACT
    return real(x)
"""


def test_after_ctrl_c_the_same_command_carries_on_and_after_the_end_it_starts_anew(check):
    text = ANSWERS + IN_TRAINING.replace("ACT", "signal.raise_signal(signal.SIGINT)")
    Path("once").touch()
    code, _, rest = check(text, "--train", "--steps=192")
    assert code == 130
    assert rest.endswith("Stopped at 64 steps, and saved. The same command carries on.\n")
    assert "Resuming fast at 64 steps" in check(text, "--train", "--steps=192")[2]
    assert "The old run is now in" in check(text, "--train", "--steps=192")[2]
    assert weights_of(RUN) == weights_of(RUN / "old-1")


def test_another_run_in_the_homeworks_folder_is_set_aside(check):
    train(RUN, 0, hidden=3)
    assert check(ANSWERS, "--train", "--steps=1")[0] == 0
    assert saved(RUN / "old-1/latest.pkl")["settings"]["hidden"] == 3


def test_an_error_in_training_keeps_its_type_and_line(check):
    Path("once").touch()
    with pytest.raises(FileNotFoundError) as caught:
        check(ANSWERS + IN_TRAINING.replace("ACT", "open('nothing')"), "--train", "--steps=1")
    assert caught.traceback[-1].path.name == "mine.py"
