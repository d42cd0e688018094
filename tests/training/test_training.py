"""Starting, resuming, and what a run tells of itself."""

import math
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, SMALL, SMALL_FLAGS, new_run, random_rollout, saved, train, weights_of

import pgpong
from pgpong.learners import actor_critic, reinforce
from pgpong.storage.history import History
from pgpong.system import stopwatch
from pgpong.training.budget import Budget
from pgpong.training.display import Display
from pgpong.training.progress import Progress

TINY = {
    "fast": SMALL | {"batch_doubles": 1000},
    "dqn": SMALL | {"replay": 500, "target_every": 200, "explore_steps": 20_000},
    "classic": {"games": 1, "hidden": 8},
}


def outcome(folder):
    latest = saved(folder / "latest.pkl")
    rows = [line.split(",") for line in (folder / "metrics.csv").read_text().splitlines()]
    weights = [w.tobytes() for w in latest["weights"].values()]
    return latest["steps"], weights, [row[:1] + row[2:] for row in rows]  # All but the seconds.


@pytest.mark.parametrize("recipe", TINY)
def test_stopping_at_any_update_with_any_workers_changes_nothing(recipe):
    settings = {"recipe": recipe, **TINY[recipe]}
    whole = train("whole", 2600, **settings)
    stops = np.sort(np.random.default_rng(len(recipe)).integers(2600, size=3)).tolist()
    for steps, workers in zip([*stops, 2600], [0, 1, 0, 2], strict=True):
        broken = train("broken", steps, workers, **settings)
    assert outcome(broken) == outcome(whole)
    assert len(outcome(whole)[2]) > 2


def test_the_seed_matters():
    assert outcome(train("a", 64, seed=1, **SMALL)) != outcome(train("b", 64, seed=2, **SMALL))


def test_default_folder_and_output(cli):
    out = cli("--steps", "2k", "--workers", 0, *SMALL_FLAGS)
    for words in ("-21", "lid open", "stops at 2,000 steps", "recent points", " eval ", " watch "):
        assert words in out
    folder = Path("checkpoints/fast")
    assert set(saved(folder / "best.pkl")) == {"format", "steps", "settings", "weights", "score"}
    assert (folder / "metrics.csv").read_text().startswith("steps,seconds,score,")
    assert str(folder / "best.pkl") in cli("eval", "--games", 1, "--workers", 0)
    assert "already at 2," in cli("--steps", 1000)


def test_a_run_that_finished_no_game_can_be_resumed_scored_and_recorded(cli, refused):
    folder = train("run", 0, **SMALL)
    assert "of 1 games" in cli("eval", folder, "--games", 1, "--workers", 0)
    cli("record", folder, "--out", "a.gif", "--seconds", 0.2)
    assert "no points" in refused("plot", folder, "--out", "a.png")
    assert "no points" in refused("report", folder)
    assert saved(train("run", 1) / "latest.pkl")["steps"] == 64


def test_contradicting_flags_are_refused(run, refused):
    message = refused("--out", run, "--hidden", 9)
    assert all(words in message for words in ("--hidden 8", "--hidden 9", "--out"))
    assert "--recipe dqn" in refused("--out", run, "--recipe", "dqn")
    assert "from scratch" in refused("--out", run, "--start-from", DATA / "save_python2.p")


@pytest.mark.parametrize("recipe", ["classic", "fast"])
def test_a_new_run_can_start_from_a_2016_file(recipe):
    folder = train("run", 0, recipe=recipe, start_from=DATA / "save_python2.p")
    old, new = pgpong.load(DATA / "save_python2.p").network, pgpong.load(folder).network
    assert np.array_equal(new.weights["W1"], old.weights["W1"])
    assert np.array_equal(new.weights["W2"][:, :1], old.weights["W2"])
    assert "save_python2.p" in saved(folder / "latest.pkl")["started_from"]


def test_time_asleep_is_not_counted(monkeypatch):
    readings = iter([0, 1, 3601, 3602.5])
    monkeypatch.setattr(stopwatch, "time", type("Clock", (), {"monotonic": readings.__next__}))
    watch = stopwatch.Stopwatch()
    for _ in range(2):
        watch._reading = watch._read()
    assert watch.seconds == 2.5


@pytest.mark.extras
def test_tensorboard_gets_every_score():
    events = pytest.importorskip("tensorboardX.proto.event_pb2")
    folder = pgpong.train(out="run", steps=2200, workers=0, quiet=True, tensorboard=True, **SMALL)
    data, scores = next(folder.glob("tensorboard/*")).read_bytes(), []
    while data:
        size = int.from_bytes(data[:8], "little")
        values = events.Event.FromString(data[12 : 12 + size]).summary.value
        scores += [value.simple_value for value in values if value.tag == "score"]
        data = data[16 + size :]
    assert scores == saved(folder / "latest.pkl")["history"][:, 2].tolist() != []


def test_a_convolutional_run_resumes_exactly_with_workers():
    settings = {"network": "conv", "recipe": "dqn", "replay": 200, "passes": 1, **SMALL}
    train("broken", 128, workers=1, **settings)
    assert weights_of(train("broken", 384)) == weights_of(train("whole", 384, **settings))


@pytest.mark.parametrize("overlap", [False, True])
def test_with_overlap_a_batch_is_played_by_the_network_of_one_batch_earlier(overlap):
    networks, played = [new_run(**SMALL).network], []

    def note(progress):
        played.append(progress.batch[0])
        weights = {name: w.copy() for name, w in progress.run.network.weights.items()}
        networks.append(replace(progress.run.network, weights=weights))

    train("run", 256, overlap=overlap, on_batch=note, **SMALL)
    players = [
        [
            np.allclose(n.forward(r.inputs.matrix())[1], r.outputs, atol=1e-6) for n in networks
        ].index(True)
        for r in played
    ]
    assert players == ([0, 0, 1, 2] if overlap else [0, 1, 2, 3])


def test_on_batch_can_log_stop_or_fail_and_the_run_is_saved():
    seen = []

    def log(progress):
        seen.append((progress.steps, progress.kl > 0))
        if len(seen) == 3:
            progress.stop()

    assert saved(train("run", None, on_batch=log, **SMALL) / "latest.pkl")["steps"] == 192
    assert seen == [(64, True), (128, True), (192, True)]
    with pytest.raises(ZeroDivisionError):
        train("run", None, on_batch=lambda progress: 1 / 0)
    assert weights_of("run") == weights_of(train("whole", "0.256k", **SMALL))


def test_the_metrics_are_what_they_say():
    run = new_run(hidden=2, gamma=0.5, clip=0.4)
    run.network.weights["W2"][:] = 0  # Every move now has a chance of a third.
    rollout = random_rollout(run, [0, 1], np.random.default_rng(0))._replace(moves=np.array([0, 1]))
    rollout.outputs[:, :3], rollout.outputs[:, 3] = np.log([0.5, 0.25, 0.25]), [0.2, 0.6, 9]
    progress = Progress(2, 0.0, [], Path(), run, [rollout], History())
    ratios = np.array([2 / 3, 4 / 3])
    assert progress.entropy == pytest.approx(1.5)
    assert progress.value_error == pytest.approx(math.sqrt((0.1**2 + 0.4**2) / 2))
    assert progress.kl == pytest.approx(np.mean(ratios - 1 - np.log(ratios)), rel=1e-4)
    assert progress.clipped == 0
    run.settings = replace(run.settings, clip=0.3)
    assert progress.clipped == 1


def test_metrics_csv_has_a_batchs_own_measures():
    rows = []
    train("run", 3000, on_batch=lambda p: rows.extend([s, *p.health()] for s in p.scores), **SMALL)
    sheet = np.genfromtxt("run/metrics.csv", delimiter=",", names=True)
    written = sheet[["score", "entropy", "value_error", "kl", "clipped"]].tolist()
    assert len(rows) >= 2
    assert np.allclose(written, rows, atol=1e-4)


def test_an_edited_default_is_pointed_out_and_fresh_keeps_the_old_run(cli, monkeypatch):
    old = weights_of(train("run", 64, **SMALL))
    Path("run/notes.txt").write_text("mine")
    monkeypatch.setattr(actor_critic, "DEFAULTS", replace(actor_critic.DEFAULTS, lam=0.5))
    words = ["--out=run", "--steps=64", "--workers=0", *SMALL_FLAGS]
    out = cli(*words)
    assert "(default 0.5)" in out
    assert "--hidden" not in out
    for number in (1, 2):
        assert f"old-{number}" in cli(*words, "--fresh")
    assert weights_of("run/old-1") == old
    assert pgpong.load("run").settings.lam == 0.5
    assert Path("run/notes.txt").exists()


def test_fresh_with_a_mistake_moves_nothing(run, refused):
    assert "--gamma" in refused("--out", run, "--fresh", "--gamma", 2)


def test_a_slow_resume_does_not_count_against_the_rate(capsys):
    run, history = replace(new_run(hidden=1), steps=800_000), History()
    display = Display(Path("run"), run, history, Budget.of(860_000, None, None), quiet=False)
    display.begin(2)
    for seconds in (10.0, 10.5):
        run.steps += 2000
        history.add(run.steps, seconds, np.array([1, 1, -1] * 20), [], lambda: [0] * 4)
        display.update(seconds)
    out = capsys.readouterr().out
    assert "804,000 steps | 4,000/s | 14 s left | score +10.5 | 67% of recent points" in out
    assert "at 804,000 steps. It is worth watching" in out
    assert "-21" not in out


def test_learning_from_a_game_that_runs_to_the_cap_takes_little_memory():
    run = new_run("classic", hidden=4)
    short = random_rollout(run, [1] * 9, np.random.default_rng(0))
    t = np.arange(27_001) % 9
    game = short._replace(
        inputs=short.inputs[t], moves=short.moves[t[1:]], rewards=short.rewards[t[1:]]
    )
    tracemalloc.start()
    next(reinforce.gradients(run, [game], None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6  # Dense frames alone would take 1.4 GB.
