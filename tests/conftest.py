import pickle
import shutil
from pathlib import Path

import ale_py
import gymnasium as gym
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import pgpong
from pgpong.frames import MOST_CHANGES, NOTHING, PIXELS
from pgpong.plumbing.cli import main

DATA = Path(__file__).parent / "data"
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


def random_changes(rng, steps):
    padded = np.full((steps, MOST_CHANGES), NOTHING, np.uint16)
    for row in padded:
        pixels = np.sort(rng.choice(PIXELS, rng.integers(MOST_CHANGES + 1), replace=False))
        row[: len(pixels)] = pixels + PIXELS * rng.integers(2, size=len(pixels))
    return padded


def dense(x, size):
    full = np.zeros((*x.values.shape[:-1], size))
    full[..., x.columns] = x.values
    return full


def dense_gradient(gradient, weights):
    full = {name: np.zeros(w.shape) for name, w in weights.items()}
    for name, (rows, g) in gradient.items():
        full[name][rows] = g
    return full


def preprocess_2016(frame):
    red = frame[35:195:2, ::2, 0]
    return (~np.isin(red, [0, 109, 144])).astype(float).ravel()
