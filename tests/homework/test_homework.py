from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, saved, train

from pgpong.cli.main import main

# The two programs hold most of the answers.
ANSWERS = (
    (ROOT / "tutorial/pong_2016.py").read_text(encoding="utf-8")
    + """

def policy_gradient(went_up, chance_of_up, advantage):
    return (went_up - chance_of_up) * advantage


from pong_fast import advantages, clip
"""
)
MISTAKES = [
    ("policy_gradient", "(went_up - chance_of_up)", "(chance_of_up - went_up)", "sign is flipped"),
    ("rmsprop", "w + rate", "w - rate", "sign is flipped"),
    (
        "rmsprop",
        "np.sqrt(mean_square) + EPSILON",
        "np.sqrt(mean_square + EPSILON)",
        "inside the root",
    ),
    ("discount", "total if rewards[t] == 0 else 0", "total", "no reset"),
    ("backward", " * (hidden > 0)", "", "ReLU mask"),
    ("forward", 'np.maximum(x @ model["W1"], 0)', 'x @ model["W1"]', "ReLU is forgotten"),
    ("preprocess", "    court = frame[35", "    frame[0] = 0\n    court = frame[35", "in place"),
    ("preprocess", "frame[12, 80, 0]", "144", "background"),
    ("normalise", "return (x - x.mean())", "x -= x.mean()\n    return x", "in place"),
    ("normalise", " + 1e-8", "", "divides by zero"),
    ("normalise", "return (x - x.mean())", "return x[99] + (x - x.mean())", "IndexError on line"),
    (
        "normalise",
        "return (x - x.mean())",
        "while True:\n        pass\n    return (x)",
        "does not seem to end",
    ),
    ("normalise", "return (x - x.mean())", "return (x[1:])", "shape (11,)"),
    ("discount", "    return returns\n", "", "returns nothing"),
    (
        "clip",
        "advantages, clip",
        "advantages\nclip = lambda r, a, e: r * a * (abs(r - 1) <= e)",
        "both ways",
    ),
    ("advantages", "advantages, clip", "clip", "no function"),
]


def check(capsys, text, *flags):
    Path("mine.py").write_bytes(text if isinstance(text, bytes) else text.encode())
    code = main(["check", "mine.py", *flags])
    out, err = capsys.readouterr()
    return code, dict(line.split(maxsplit=1) for line in out.splitlines()[:9]), err


def test_the_blank_homework_is_all_still_to_do(capsys):
    code, marks, err = check(capsys, (ROOT / "tutorial/homework.py").read_bytes())
    assert (code, list(marks.values()), err) == (
        1,
        ["Not written yet."] * 9,
        "pgpong: 0 of 9 passed.\n",
    )


@pytest.mark.parametrize(("name", "right", "wrong", "hint"), MISTAKES, ids=[m[3] for m in MISTAKES])
def test_each_classic_mistake_is_named(capsys, name, right, wrong, hint):
    assert right in ANSWERS
    code, marks, _ = check(capsys, ANSWERS.replace(right, wrong))
    assert hint in marks.pop(name)
    assert (code, set(marks.values())) == (1, {"passed"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = (\n", "syntax error on line 1"),
        ("\nimport nothing_", "line 2"),
        ("x = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_that_cannot_be_run_gets_one_line(capsys, text, cause):
    code, _, err = check(capsys, text)
    assert (code, cause in err, err.count("\n")) == (1, True, 1)


def test_right_answers_pass_as_notepad_saves_them_and_train_as_the_package_does(capsys):
    text = ANSWERS.replace("\n", "\r\n").encode("utf-8-sig")
    code, marks, _ = check(capsys, text, "--train", "--steps=512")
    assert (code, set(marks.values())) == (0, {"passed"})
    theirs = saved("checkpoints/homework/latest.pkl")["weights"]
    ours = saved(train("ours", 512, rms_decay=0.99) / "latest.pkl")["weights"]
    assert all(np.abs(theirs[name] - w).mean() < 1e-5 for name, w in ours.items())
