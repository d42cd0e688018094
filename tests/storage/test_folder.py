"""A run's folder: nothing in it is lost, and nobody else's is written."""

import errno
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import SMALL, batch_of, contents, new_run, saved, train, weights_of

import pgpong
from pgpong.storage.folder import RunFolder
from pgpong.storage.history import History
from pgpong.storage.saving import claiming


@pytest.mark.parametrize("name", ["latest.pkl", "best.pkl", "metrics.csv"])
def test_a_file_that_is_not_ours_is_never_overwritten(name, refused):
    Path("mine").mkdir()
    Path("mine", name).write_text("my own notes")
    assert name in refused("--out", "mine")


def test_a_second_trainer_is_refused_but_eval_works(run, refused, cli):
    with claiming(RunFolder(run)):
        assert "already being trained" in refused("--out", run)
        assert "Mean score" in cli("eval", run, "--games", 1, "--workers", 0)


def test_a_folder_that_cannot_be_written_is_found_at_once(refused):
    Path("file").touch()
    assert "Cannot write to" in refused("--out", "file/run")


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failing_disk_leaves_the_last_checkpoint_whole(run, refused, monkeypatch, code):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert os.strerror(code) in refused("--out", run, "--steps", 4000, "--workers", 0)


def test_metrics_saved_again_by_a_spreadsheet_are_kept_and_not_read(run):
    metrics = run / "metrics.csv"
    ours = metrics.read_text()
    theirs = ours.replace(",", ";").replace(".", ",").replace("\n", ";my note\r\n").encode("utf-16")
    metrics.write_bytes(theirs)
    train(run, 3200)
    assert metrics.read_text().startswith(ours)
    assert (run / "metrics-edited-1.csv").read_bytes() == theirs


def test_locked_metrics_do_not_end_the_run(run, monkeypatch):
    def locked(path, *args, real=Path.open, **kwargs):
        if "metrics" in path.name:
            raise PermissionError
        return real(path, *args, **kwargs)

    before = (run / "metrics.csv").read_text()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        train(run, 4500)
    train(run, 4500)
    lines = (run / "metrics.csv").read_text().splitlines()
    assert len(lines) == 1 + len(saved(run / "latest.pkl")["history"]) > len(before.splitlines())


@pytest.mark.parametrize(
    "row", ["average,,-20.5\n", "9999,1.00,-21,0,21,800,0,1,1,0,0\n", "\nnote"]
)
def test_a_row_typed_under_the_last_is_kept(run, row):
    ours = (run / "metrics.csv").read_text()
    (run / "metrics.csv").write_text(ours + row, newline="\n")
    train(run, 1)
    assert (run / "metrics.csv").read_text() == ours
    assert (run / "metrics-edited-1.csv").read_text() == ours + row


def test_non_finite_weights_are_never_saved():
    run = new_run(hidden=1)
    run.network.weights["W2"][0] = np.nan
    with (
        claiming(RunFolder(".")) as saver,
        pytest.raises(pgpong.PgpongError, match="no longer finite"),
    ):
        saver.save(run, History(), {})
    assert not Path("latest.pkl").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows will not move a locked folder")
@pytest.mark.parametrize("fate", ["moved", "deleted", "overwritten"])
def test_a_trainer_writes_only_while_the_folder_is_its_own(fate):
    other, found = train("other", 64, seed=1, **SMALL), []

    def meddle(progress):
        if progress.steps == 128:
            if fate == "overwritten":
                shutil.copy(other / "latest.pkl", "run")
            else:
                os.rename("run", "moved") if fate == "moved" else shutil.rmtree("run")
                train("run", 64, seed=1, **SMALL)
            found.append(contents(Path("run")))

    with pytest.raises(pgpong.PgpongError, match=r"saved in .*rescued.run-1"):
        train("run", 1000, on_batch=meddle, **SMALL)
    assert [contents(Path("run"))] == found
    assert weights_of(train("rescued/run-1", 256)) == weights_of(train("whole", 256, **SMALL))


def test_a_folder_lost_in_the_middle_of_a_write_is_left_alone(monkeypatch):
    with claiming(RunFolder("run")) as saver:
        monkeypatch.setattr(os, "fsync", lambda _: Path("run/latest.pkl").write_text("theirs"))
        with pytest.raises(pgpong.PgpongError, match="replaced"):
            saver.save(new_run(hidden=1), History(), {})
    assert Path("run/latest.pkl").read_text() == "theirs"


def test_best_follows_the_agent_until_it_has_clearly_fallen():
    run, history, rng = new_run(hidden=1), History(), np.random.default_rng(0)

    def best_after(rows, share):
        for _ in range(rows):
            run.steps += 20_000
            rewards = np.where(rng.random(50) < share, 1, -1)
            history.add(run.steps, 0, batch_of(rewards), [], lambda: [0] * 4)
        with claiming(RunFolder(".")) as saver:
            saver.save(run, history, {})
        return saved("best.pkl")["steps"] == run.steps

    assert best_after(1, 0.85)
    assert all(best_after(5, 0.7) for _ in range(20))  # Neither a lucky start nor a dip holds it.
    assert best_after(200, 0.9)
    assert not best_after(2, 0.3)  # A collapse that has only just begun.
    assert not best_after(300, 0.75)  # A decline.
    assert best_after(100, 0.92)


def test_the_latest_run_is_never_a_copy_or_the_pretrained_agent(cli, refused):
    assert "pretrained" in refused("eval")
    train("checkpoints/older", 0, **SMALL)
    train("checkpoints/fast", 64, **SMALL)
    for name in ("fast", "older"):  # As `cp -r` does it, with new dates.
        shutil.copytree(f"checkpoints/{name}", f"checkpoints/z-{name}", copy_function=shutil.copy)
    assert RunFolder.find(None).path == Path("checkpoints/fast")
    os.rename("checkpoints/fast", "checkpoints/renamed")
    assert "hold the same run" in refused("eval")
    train("checkpoints/renamed", 128)
    assert str(Path("renamed/best.pkl")) in cli("weights", "--out", "a.png")
    Path("checkpoints/renamed/latest.pkl").unlink()
    assert "lost its latest.pkl" in refused("eval")


def test_snapshots_are_kept_at_their_ages_and_macos_litter_is_not_one(monkeypatch):
    monkeypatch.setattr("pgpong.storage.saving.SNAPSHOT_STEPS", [0, 100, 128, 300])
    folder = RunFolder(train("run", 400, **SMALL))
    (folder.snapshots / "._000000000000.pkl").write_bytes(b"\0\5\26\7")
    assert [pgpong.load(file).steps for file in folder.snapshot_files()] == [0, 128, 320]
