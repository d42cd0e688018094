"""The two programs in `tutorial/` are the plain statements: the package must agree with them."""

import itertools
import pickle
import re
from itertools import pairwise
from pathlib import Path

import gymnasium as gym
import numpy as np
import pong_2016
import pong_fast
import pytest
from conftest import ROOT, dense, new_run, random_court

import pgpong
from pgpong import frames, inputs, loop
from pgpong.frames import Frame
from pgpong.learners import actor_critic, reinforce
from pgpong.play import Rollout
from pgpong.sparse import Inputs, InputTable

LEFT_OUT = {"rate_halves": 0, "mirror": False}  # What `fast` has, and pong_fast.py does without.


@pytest.mark.parametrize(("name", "most"), [("pong_2016.py", 140), ("pong_fast.py", 225)])
def test_each_is_short_and_stands_alone(name, most):
    text = (ROOT / "tutorial" / name).read_text(encoding="utf-8")
    assert len(text.splitlines()) <= most
    imported = set(re.findall(r"^(?:from|import) (\w+)", text, re.MULTILINE))
    assert imported <= {"numpy", "gymnasium", "pickle", "pathlib", "itertools", "math"}


def test_classic_sees_what_the_2016_program_sees(gym_frames):
    encoder = inputs.encoder(reinforce.DEFAULTS)
    for before, now in pairwise(gym_frames):
        ours = encoder.encode(*(Frame(frames.court(f[..., 0])) for f in (now, before)))
        assert np.array_equal(
            dense(ours, 6400), pong_2016.preprocess(now) - pong_2016.preprocess(before)
        )
    red = gym_frames[-1][35:195:2, ::2, 0].ravel()  # The post's own rule, by colour.
    assert np.array_equal(pong_2016.preprocess(gym_frames[-1]), ~np.isin(red, [0, 109, 144]))


def upside_down(x):
    grids = [(2, 80 // pool, 80 // pool) for pool in pong_fast.POOLS]
    grids += [pong_fast.offsets([], cell).shape for cell in pong_fast.CELLS]
    parts = np.split(x, np.cumsum([np.prod(shape) for shape in grids])[:-1])
    flipped = [np.flip(part.reshape(shape), -2) for part, shape in zip(parts, grids, strict=True)]
    return np.concatenate(flipped, axis=None)


def test_fast_sees_what_the_fast_program_sees(gym_frames):
    run, rng = new_run(hidden=1), np.random.default_rng(0)
    encoder, flip = inputs.encoder(run.settings), run.network.flip
    courts = [pong_fast.preprocess(frame) for frame in gym_frames]
    assert all(
        np.array_equal(c, frames.court(f[..., 0])) for c, f in zip(courts, gym_frames, strict=True)
    )
    courts += [random_court(rng) for _ in range(200)]
    for before, now in pairwise(courts):
        ours = dense(encoder.encode(Frame(now), Frame(before)), encoder.size)
        theirs = pong_fast.encode(now, before)
        assert np.array_equal(ours, theirs)
        assert np.array_equal(ours[flip], upside_down(theirs))


def table(rows):
    return InputTable.of([Inputs.of(row) for row in rows])


def assert_same_updates(run, model, start):
    for name, w in run.network.weights.items():
        moved = np.abs(w - start[name])
        assert moved.max() > 5e-4
        # RMSProp scales up even a gradient that is all rounding, so a few weights may differ.
        assert np.abs(w - model[name]).sum() < 1e-3 * moved.sum()


def test_classic_makes_the_2016_programs_updates():
    settings = reinforce.DEFAULTS
    assert (settings.games, settings.rollout, settings.hidden, settings.overlap) == (
        10,
        0,
        200,
        False,
    )
    assert (pong_2016.GAMES, pong_2016.HIDDEN, pong_2016.GAMMA) == (10, 200, 0.99)
    assert (pong_2016.RATE, pong_2016.DECAY, pong_2016.EPSILON) == (1e-4, 0.99, 1e-5)
    run, rng = new_run("classic", hidden=6), np.random.default_rng(0)
    start = {name: w.copy() for name, w in run.network.weights.items()}
    model, mean_square = dict(start), {"W1": 0, "W2": 0}
    with gym.make("ALE/Pong-v5", max_episode_steps=200) as env:
        env.reset(seed=0)
        for _ in range(2):
            games = [pong_2016.play(env, model, rng) for _ in range(2)]
            batch = [Rollout(table([*x, x[0]]), None, 1 - up.astype(int), r) for x, up, r in games]
            pong_2016.learn(model, mean_square, games)
            next(loop.train(run, reinforce, lambda _, batch=batch: batch))
    assert_same_updates(run, model, start)


def test_fast_makes_the_fast_programs_updates():
    run = new_run(hidden=6, **LEFT_OUT)
    start = {name: w.copy() for name, w in run.network.weights.items()}
    model, mean_square = dict(start), {"W1": 0, "W2": 0}
    assert run.settings.games * run.settings.rollout == pong_fast.BATCH
    with gym.make("ALE/Pong-v5") as env:
        game = pong_fast.play(env, model, np.random.default_rng(0), steps=0)
        for steps in (512, 1024):
            batch = list(itertools.islice(game, 513))
            x, outputs, moves, rewards = map(np.array, zip(*batch, strict=True))
            rollout = Rollout(table(x), outputs, moves[:-1], rewards[:-1].astype(np.float32))
            next(loop.train(run, actor_critic, lambda _, rollout=rollout: [rollout]))
            rng = np.random.default_rng([0, steps])
            pong_fast.learn(model, mean_square, batch, rng)
    assert_same_updates(run, model, start)


def stop_after(monkeypatch, program, calls):
    real, count = program.learn, itertools.count(1)

    def learn(*arguments):
        if next(count) > calls:
            raise KeyboardInterrupt
        real(*arguments)

    monkeypatch.setattr(program, "learn", learn)
    with pytest.raises(KeyboardInterrupt):
        program.main()
    monkeypatch.setattr(program, "learn", real)


def test_the_2016_program_saves_resumes_and_plays_in_pgpong(monkeypatch, capsys):
    monkeypatch.setattr(pong_2016, "GAMES", 1)
    monkeypatch.setattr(pong_2016, "HIDDEN", 4)
    stop_after(monkeypatch, pong_2016, 1)
    first = pickle.loads(Path("save.p").read_bytes())
    stop_after(monkeypatch, pong_2016, 0)
    steps = [int(n) for n in re.findall(r"^steps=(\d+) score=-\d+$", capsys.readouterr().out, re.M)]
    assert first["steps"] == steps[0] < steps[2] - 700
    agent = pgpong.load("save.p")
    assert np.array_equal(agent.network.weights["W1"], first["model"]["W1"])
    assert agent.settings.env == "ALE/Pong-v5"


@pytest.fixture
def small_fast(monkeypatch):
    """Ten batches, and so one save, in a little more than a game."""
    for name, value in {"HIDDEN": 4, "BATCH": 128, "PASSES": 1}.items():
        monkeypatch.setattr(pong_fast, name, value)


def test_the_fast_program_saves_and_resumes(small_fast, monkeypatch, capsys):
    stop_after(monkeypatch, pong_fast, 10)
    first = pickle.loads(Path("fast.pkl").read_bytes())
    stop_after(monkeypatch, pong_fast, 0)
    resumed = pickle.loads(Path("fast.pkl").read_bytes())
    assert first["steps"] == resumed["steps"] == 1280
    for part in ("weights", "mean_square"):
        assert np.array_equal(first[part]["W1"], resumed[part]["W1"])
    assert re.fullmatch(r"steps=\d+ score=-\d+\n", capsys.readouterr().out)


def test_pgpong_makes_the_fast_programs_moves(gym_frames):
    run = pong_fast.start(np.random.default_rng(0))
    pong_fast.save(run)
    agent, actions = pgpong.load("fast.pkl"), list(pong_fast.MOVES.values())
    courts = [pong_fast.preprocess(frame) for frame in gym_frames]
    agent.act(gym_frames[0])
    made = set()
    for frame, (before, now) in zip(gym_frames[1:], pairwise(courts), strict=True):
        _, outputs = pong_fast.forward(run["weights"], pong_fast.encode(now, before))
        action = agent.act(frame)
        assert np.allclose(agent.outputs, outputs, atol=1e-6)
        if outputs.any():  # An empty court gives a tie.
            assert action == actions[outputs[:-1].argmax()]
            made.add(action)
    assert len(made) > 1


def test_the_notebook_runs(monkeypatch):
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "tutorial/lab.ipynb", 4)
    (sizes,) = [
        cell for cell in notebook.cells if cell.source.startswith("STEPS, GAMES, SECONDS =")
    ]
    sizes.source = "STEPS, GAMES, SECONDS = 3000, 1, 0.5"
    nbclient.execute(notebook, timeout=120)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert kinds.count("image/png") == 3
    assert "<video" in str(outputs)
