import csv
import signal
from pathlib import Path

import pytest
from conftest import SMALL, saved

import pgpong
from pgpong.sweeps import sweep, trials
from pgpong.sweeps.plan import combinations


def results():
    with Path("out/results.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def weights(folder):
    return saved(Path(folder, "latest.pkl"))["weights"]["W1"].tobytes()


def test_a_grid_is_every_combination():
    assert combinations(["learning-rate=1e-3,0.1", "pools=2+4", "split=False"]) == {
        f"learning_rate={text} pools=2+4 split=False": {
            "learning_rate": float(text),
            "pools": (2, 4),
            "split": False,
        }
        for text in ("1e-3", "0.1")
    }


def test_a_sweep_outlives_a_failed_trial_and_then_resumes(capsys):
    variants = {"=a": SMALL, "b": SMALL | {"gamma": 0.5}}
    common = {"seeds": 1, "steps": 2200, "games": 1, "out": "out", "workers": 2}
    Path("out").mkdir()
    Path("out/b").touch()  # In the way of that trial's folder.
    with pytest.raises(pgpong.PgpongError, match="1 of 2 trials failed"):
        pgpong.sweep(variants, **common)
    assert [row["variant"] for row in results()] == ["'=a"]

    Path("out/b").unlink()
    done = Path("out/=a/seed-0/latest.pkl").stat().st_mtime_ns
    pgpong.sweep(variants, **common)
    assert Path("out/=a/seed-0/latest.pkl").stat().st_mtime_ns == done
    score = pgpong.evaluate("out/b/seed-0/latest.pkl", games=1, workers=0).scores[0]
    assert float(results()[1]["score"]) == score
    assert f"{score:+.2f}" in capsys.readouterr().out
    assert Path("out/curves.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(pgpong.PgpongError, match=r"--gamma 0\.5"):
        pgpong.sweep({"b": SMALL}, **common)


@pytest.mark.extras
def test_a_dask_cluster_sends_runs_back_and_resumes_them():
    distributed = pytest.importorskip("distributed")
    local = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**local) as cluster:
        for steps in (100, 300):
            address = cluster.scheduler_address
            pgpong.sweep({"a": SMALL}, seeds=2, steps=steps, games=1, out="out", scheduler=address)
    assert [(row["seed"], row["steps"]) for row in results()] == [("0", "320"), ("1", "320")]
    pgpong.train(out="here", steps=300, seed=1, workers=0, quiet=True, **SMALL)
    assert weights("out/a/seed-1") == weights("here")


@pytest.mark.extras
def test_a_cluster_with_no_workers_says_so_and_ctrl_c_brings_trials_home(capsys, monkeypatch):
    distributed = pytest.importorskip("distributed")
    local = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(**local, threads_per_worker=1, protocol="tcp://") as cluster:

        def say(line):
            print(line)
            if "no workers" in line:
                cluster.scale(1)

        def train(on_batch, real=trials.train, **settings):
            def interrupt_once(progress):
                if progress.steps == 128:
                    signal.raise_signal(signal.SIGINT)
                on_batch(progress)

            return real(on_batch=interrupt_once, **settings)

        monkeypatch.setattr(sweep, "say", say)
        monkeypatch.setattr(trials, "train", train)
        with pytest.raises(KeyboardInterrupt):
            pgpong.sweep({"a": SMALL}, seeds=2, out="out", scheduler=cluster.scheduler_address)
    assert "no workers" in capsys.readouterr().out
    (trial,) = Path().glob("out/a/*/latest.pkl")
    assert 128 <= saved(trial)["steps"] < 100_000


def test_a_second_sweep_keeps_the_results_of_the_first(cli):
    common = {"seeds": 1, "steps": 400, "games": 1, "out": "out", "workers": 0}
    pgpong.sweep({"a": SMALL}, **common)
    first = [Path("out", name).read_bytes() for name in ("results.csv", "curves.png")]
    for _ in range(2):
        pgpong.sweep({"b": SMALL}, **common)
    assert [Path("out", name).read_bytes() for name in ("results-1.csv", "curves-1.png")] == first
    assert ([row["variant"] for row in results()], len(list(Path("out").glob("*.csv")))) == (
        ["b"],
        2,
    )
    assert str(Path("out/a/seed-0")) in cli("plot", "out", "--out", "all.png")

    score = Path("out/b/seed-0/score.json")
    whole = score.read_text()
    for damaged in (whole[:20], "[]", whole.replace('"mean": -', '"mean": ')):
        score.write_text(damaged)
        pgpong.sweep({"b": SMALL}, **common)
        assert score.read_text() == whole
