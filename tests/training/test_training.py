"""Starting, resuming, and what a run tells of itself."""

import math
import os
import shlex
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import (
    DATA,
    SMALL,
    SMALL_FLAGS,
    batch_of,
    new_run,
    random_rollout,
    saved,
    train,
    weights_of,
)

import pgpong
from pgpong import loop
from pgpong.learners import actor_critic, reinforce
from pgpong.storage.history import History
from pgpong.system import stopwatch
from pgpong.training.budget import Budget
from pgpong.training.display import Display
from pgpong.training.health import measure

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
    assert set(saved(folder / "best.pkl")) == {
        "format",
        "steps",
        "settings",
        "weights",
        "score",
        "rating",
    }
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
def test_with_overlap_a_batch_is_played_by_the_network_of_one_batch_earlier(overlap, monkeypatch):
    networks, played = [new_run(**SMALL).network], []

    def noting(run, learner, play_batch, real=loop.train):
        for batch in real(run, learner, play_batch):
            played.append(batch[0])
            weights = {name: w.copy() for name, w in run.network.weights.items()}
            networks.append(replace(run.network, weights=weights))
            yield batch

    monkeypatch.setattr(loop, "train", noting)
    train("run", 256, overlap=overlap, **SMALL)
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


def test_a_progress_that_is_kept_stays_true():
    then, log = [], []

    def note(progress):
        log.append(progress)
        then.append(repr(progress))
        if progress.steps == 128:
            assert progress.agent.steps == 128

    train("run", 2600, on_batch=note, **SMALL)
    assert [repr(progress) for progress in log] == then
    assert log[0].games == 0 < log[-1].games
    kept = [w.tobytes() for w in log[1].agent.network.weights.values()]
    assert kept == weights_of(train("short", 128, **SMALL))
    with pytest.raises(pgpong.PgpongError, match="during the call"):
        log[0].agent.reset()


def test_after_fresh_the_suggested_command_carries_on(capsys, cli):
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pgpong.train(out="my run", steps=192, fresh=True, workers=0, on_batch=interrupt, **SMALL)
    suggestion = capsys.readouterr().out.splitlines()[-1].partition("To carry on:")[2]
    words = shlex.split(suggestion, posix=os.name == "posix")
    out = cli(*[word.strip('"') for word in words[words.index("train") :]], "--workers=0")
    assert "Resuming fast at 64 steps" in out
    assert weights_of("my run") == weights_of(train("whole", 192, **SMALL))


def test_the_default_recipe_improves_at_real_pong():
    """By chance alone it wins about one point in 40."""
    points = saved(train("run", 20_000, workers=2) / "latest.pkl")["points"]
    won, lost = points[-3:, 2:4].sum(axis=0)
    assert won / (won + lost) > 0.07
    assert (won + lost) < 0.8 * points[:3, 2:4].sum()  # Its rallies have grown longer.


def test_the_saved_agent_is_the_running_mean_of_the_weights():
    plain = []
    train(
        "plain", 320, average=0, on_batch=lambda p: plain.append(p.agent.network.weights), **SMALL
    )
    latest = saved(train("mean", 320, average=1, **SMALL) / "latest.pkl")
    for name, w in latest["weights"].items():
        assert np.allclose(w, np.mean([weights[name] for weights in plain], axis=0), atol=1e-6)
        assert np.array_equal(latest["learning_weights"][name], plain[-1][name])


def test_games_with_no_luck_begin_with_no_ops():
    def first_steps(folder, **settings):
        games = saved(train(folder, 1, **SMALL, **settings) / "latest.pkl")["arcade"]["games"]
        return {len(game["joystick"]) - 4 * game["steps"] for game in games}

    assert len(first_steps("a", env="PongNoFrameskip-v4")) == 2
    assert first_steps("b", env="PongNoFrameskip-v4", no_ops=0) == first_steps("c") == {0}


def test_the_metrics_are_what_they_say():
    run = new_run(hidden=2, gamma=0.5, clip=0.4)
    run.network.weights["W2"][:] = 0  # Every move now has a chance of a third.
    rollout = random_rollout(run, [0, 1], np.random.default_rng(0))._replace(moves=np.array([0, 1]))
    rollout.outputs[:, :3], rollout.outputs[:, 3] = np.log([0.5, 0.25, 0.25]), [0.2, 0.6, 9]
    health = measure(run, [rollout])
    ratios = np.array([2 / 3, 4 / 3])
    assert health.entropy == pytest.approx(1.5)
    assert health.value_error == pytest.approx(math.sqrt((0.1**2 + 0.4**2) / 2))
    assert health.kl == pytest.approx(np.mean(ratios - 1 - np.log(ratios)), rel=1e-4)
    assert health.clipped == 0
    run.settings = replace(run.settings, clip=0.3)
    assert measure(run, [rollout]).clipped == 1


def test_metrics_csv_has_a_batchs_own_measures():
    log = []
    train("run", 3000, on_batch=log.append, **SMALL)
    rows = [[s, p.entropy, p.value_error, p.kl, p.clipped] for p in log for s in p.scores]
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
    display, budget = Display(Path("run"), False, ""), Budget.of(860_000, None, None)
    display.begin(run, history, budget, 2, from_scratch=True)
    for seconds in (10.0, 10.5):
        run.steps += 2000
        history.add(run.steps, seconds, batch_of([1, 1, -1] * 20), [], lambda: [0] * 4)
        display.update(run.steps, seconds, history, budget)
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
