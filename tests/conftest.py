import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import ale_py
import gymnasium as gym
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import pgpong
from pgpong import inputs
from pgpong.cli.main import main
from pgpong.frames import Frame
from pgpong.learners import LEARNERS
from pgpong.loop import Run
from pgpong.options.checks import choose_settings
from pgpong.play import Rollout
from pgpong.sparse import InputTable, Rows

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests/data"
SMALL = {"games": 2, "rollout": 32, "hidden": 8}
SMALL_FLAGS = [f"--{name}={value}" for name, value in SMALL.items()]

gym.register_envs(ale_py)
threadpool_limits(1)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Run a command that must succeed, and return what it printed."""

    def run(*words):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert (code, err) == (0, "")
        return out

    return run


@pytest.fixture
def refused(capsys):
    """Run a command that must fail in a line or two and touch nothing; return the message."""

    def run(*words):
        before = contents(Path())
        code = main([str(word) for word in words])
        err = capsys.readouterr().err
        assert code == 1
        assert 1 <= len(err.splitlines()) <= 2
        assert contents(Path()) == before
        return err

    return run


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "run"
    return pgpong.train(out=out, steps=3000, workers=0, quiet=True, **SMALL)


@pytest.fixture
def run(finished_run):
    """A short run with a few finished games, for the test to do with as it likes."""
    return Path(shutil.copytree(finished_run, "my rún"))


@pytest.fixture(scope="session")
def gym_frames():
    """The first 300 frames of a random game in stock Gymnasium."""
    rng = np.random.default_rng(0)
    with gym.make("ALE/Pong-v5") as env:
        return [env.reset(seed=0)[0], *(env.step(rng.integers(2, 4))[0] for _ in range(299))]


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.name != ".lock"]
    return {
        path: (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
        for path in paths
    }


def saved(path):
    return pickle.loads(Path(path).read_bytes())


def train(out, steps, workers=0, **settings):
    return pgpong.train(out=out, steps=steps, workers=workers, quiet=True, **settings)


def weights_of(folder):
    return [w.tobytes() for w in saved(Path(folder, "latest.pkl"))["weights"].values()]


def python(*words, **options):
    words = [sys.executable, *map(str, words)]
    return subprocess.run(words, capture_output=True, text=True, timeout=120, **options)


def new_run(recipe="fast", **settings):
    return Run.start(choose_settings({"recipe": recipe, **settings}), LEARNERS[recipe])


def random_court(rng):
    """A few bars and dots, anywhere, the edges included."""
    court = np.zeros((80, 80), bool)
    for y, x, height, width in rng.integers([-2, -1, 1, 1], [80, 80, 9, 3], (rng.integers(5), 4)):
        court[max(y, 0) : y + height, max(x, 0) : x + width] = True
    return court


def random_inputs(settings, rng, steps):
    encoder = inputs.encoder(settings)
    return [
        encoder.encode(Frame(random_court(rng)), Frame(random_court(rng)), 0) for _ in range(steps)
    ]


def random_rollout(run, rewards, rng):
    """Played by some other network than the run's."""
    steps, settings = len(rewards), run.settings
    outputs = rng.normal(0, 0.5, (steps + 1, LEARNERS[settings.recipe].output_count(settings)))
    seen = InputTable.of(random_inputs(settings, rng, steps + 1))
    moves = rng.integers(len(settings.moves), size=steps)
    return Rollout(seen, outputs.astype(np.float32), moves, np.array(rewards, np.float32))


def batch_of(rewards, opponent="computer", rival_rating=0.0):
    """For what looks only at the points."""
    return [Rollout(None, None, None, np.array(rewards), opponent, rival_rating)]


def dense(x, size):
    full = np.zeros((*x.values.shape[:-1], size))
    full[..., x.columns] = x.values
    return full


def dense_gradient(gradient, weights):
    full = {name: np.zeros(w.shape) for name, w in weights.items()}
    for name, part in gradient.items():
        rows, g = part if isinstance(part, Rows) else (slice(None), part)
        full[name][rows] = g
    return full


def in_float64(network):
    return replace(network, weights={name: w.astype(float) for name, w in network.weights.items()})


def assert_is_gradient(gradient, objective, weights, rng):
    """Centred differences, at a few weights of each layer."""
    for name, g in dense_gradient(gradient, weights).items():
        w, g = weights[name].reshape(-1), g.ravel()
        assert np.abs(g).max() > 1e-5, name
        for i in [*rng.choice(np.flatnonzero(g), 12), *rng.integers(len(g), size=4)]:
            sides = []
            for nudge in (1e-6, -1e-6):
                w[i] += nudge
                sides.append(objective())
                w[i] -= nudge
            assert g[i] == pytest.approx((sides[0] - sides[1]) / 2e-6, rel=1e-4, abs=1e-7), name


def count(image, colour, within=8):
    return int((np.abs(np.asarray(image, int) - colour).max(axis=-1) <= within).sum())
