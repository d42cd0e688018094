import csv
from pathlib import Path

import pytest
from conftest import SMALL, saved

import pgpong
from pgpong.plumbing.sweeps import combinations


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
    sweep = {"seeds": 1, "steps": 2200, "games": 1, "out": "out", "workers": 2}
    Path("out").mkdir()
    Path("out/b").touch()  # In the way of that trial's folder.
    with pytest.raises(pgpong.PgpongError, match="1 of 2 trials failed"):
        pgpong.sweep(variants, **sweep)
    assert [row["variant"] for row in results()] == ["'=a"]

    Path("out/b").unlink()
    done = Path("out/=a/seed-0/latest.pkl").stat().st_mtime_ns
    pgpong.sweep(variants, **sweep)
    assert Path("out/=a/seed-0/latest.pkl").stat().st_mtime_ns == done
    score = pgpong.evaluate("out/b/seed-0/latest.pkl", games=1, workers=0).scores[0]
    assert float(results()[1]["score"]) == score
    assert f"{score:+.2f}" in capsys.readouterr().out
    assert Path("out/curves.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(pgpong.PgpongError, match=r"--gamma 0\.5"):
        pgpong.sweep({"b": SMALL}, **sweep)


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


@pytest.mark.parametrize("name", ["results.csv", "curves.png"])
def test_a_sweep_overwrites_nothing_of_the_users(refused, name):
    Path(name).write_text("mine")
    assert name in refused("sweep", "--out", ".")
