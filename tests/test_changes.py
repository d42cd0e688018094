"""Each answer in `docs/changing.md`, applied to a copy of the package and then put to work."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import DATA, ROOT, python

PAGE = (ROOT / "docs/changing.md").read_text(encoding="utf-8")
CHANGES = re.findall(
    r"## (\d.*?)\n.*?```diff\n(.*?)```\n\nTry it: `python run.py (.*?)`", PAGE, re.DOTALL
)
USE = """
import sys, pathlib, pgpong
from pgpong.atari import emulator
from pgpong.cli.main import main
assert pathlib.Path(pgpong.__file__).parent == pathlib.Path("pgpong").resolve()
flags = [*sys.argv[2:], "--games=2", "--rollout=32", "--hidden=8", "--quiet"]
for words in (
    [*flags, "--out=whole", "--steps=256", "--workers=0"],
    [*flags, "--out=run", "--steps=128", "--workers=1"],
    ["--out=run", "--steps=256", "--workers=0"],
):
    assert main(words) == 0
emulator.MOST_FRAMES = 800  # Short games, to save time.
for words in (
    ["eval", "run", "--games=1"],
    ["weights", "run", "--out=weights.png"],
    ["record", "run", "--out=game.gif", "--seconds=1.5", "--saliency"],
):
    assert main(words) == 0
first, run, whole = (pgpong.load(p) for p in ("run/snapshots/000000000000.pkl", "run", "whole"))
for name, w in run.network.weights.items():
    assert (w == whole.network.weights[name]).all()
    assert abs(w - first.network.weights[name]).max() > 1e-3
print(run.settings, {name: w.shape for name, w in run.network.weights.items()})
print(run.actor.encoder.places.shape)
if hasattr(run.settings, "spread"):
    print("older:", pgpong.load(sys.argv[1]).settings.spread)
"""
EVERY_RECIPE_AND_NETWORK = """
import numpy as np
from conftest import assert_is_gradient, in_float64, new_run, random_rollout
from pgpong import loop
from pgpong.learners import LEARNERS
rng = np.random.default_rng(0)
for network in loop.NETWORKS:
    for recipe, learner in LEARNERS.items():
        run = new_run(recipe, network=network, hidden=8)
        game = random_rollout(run, [0, 1, 0, 0, -1], rng)
        before = {name: w.copy() for name, w in run.network.weights.items()}
        next(loop.train(run, learner, lambda run: [game]))
        assert all((w != before[name]).any() for name, w in run.network.weights.items())
    exact, x = in_float64(run.network), game.inputs[:2].matrix()
    activations, outputs = exact.forward(x)
    gradient = exact.backward(x, activations, outputs)
    assert_is_gradient(gradient, lambda: (exact.forward(x)[1] ** 2).sum() / 2, exact.weights, rng)
"""
SIGNS = ["recipe='raw'", "'b1': (8,)", "'W3': (32, 4)", "older: 1.0", "(51200, ", "'upfire'"]


def apply(diff):
    for part in diff.split("--- ")[1:]:
        name, *lines = part.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        file = Path(name.strip())
        assert file.parent.name in ("pgpong", "learners")  # Only the lesson's own files.
        text = file.read_text(encoding="utf-8") if old else ""
        assert text.count(old) == 1
        file.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(("change", "sign"), list(zip(CHANGES, SIGNS, strict=True)), ids=SIGNS)
def test_a_change_trains_with_workers_resumes_scores_and_draws(change, sign):
    _, diff, flags = change
    shutil.copytree(ROOT / "pgpong", "pgpong", ignore=shutil.ignore_patterns("pretrained"))
    apply(diff)
    shutil.copy(ROOT / "tests/conftest.py", ".")
    result = python("-c", USE + EVERY_RECIPE_AND_NETWORK, DATA / "format-1/fast", *flags.split())
    assert (result.returncode, result.stderr) == (0, "")
    assert sign in result.stdout
