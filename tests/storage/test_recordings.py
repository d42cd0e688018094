"""Recordings made by hand, bad ones, and ones that the disk will not take."""

import errno
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA

from pgpong import PgpongError
from pgpong.atari.emulator import Pong
from pgpong.evaluation import recording
from pgpong.storage import recordings

ENV = "ALE/Pong-v5"


@pytest.fixture(scope="module")
def by_hand(gym_frames):
    """From Gymnasium's frames, as the reference describes it, in the types that Python gives."""
    lit = [np.flatnonzero(frame[34:194, :, 0] != frame[12, 80, 0]) for frame in gym_frames]
    steps = range(len(lit))
    return {
        "format": 1,
        "env": ENV,
        "pixels": np.concatenate(lit),
        "counts": [len(pixels) for pixels in lit],
        "actions": [step % 6 for step in steps],
        "rewards": [{99: -1.0, 199: 1.0}.get(step, 0.0) for step in steps],
        "starts": [step == 200 for step in steps],
    }


def contents(path):
    stretches = recordings.load(Path(path))
    return [[(step.lit.tolist(), *step[1:]) for step in stretch] for stretch in stretches]


def test_a_recording_made_by_hand_is_imitated(by_hand, cli):
    np.savez("mine.npz", **by_hand)
    assert [len(stretch) for stretch in contents("mine.npz")] == [200, 100]
    assert contents("mine.npz")[0][99][1:] == (3, -1, False)
    assert "Copied" in cli("--imitate", "mine.npz", "--steps=0", "--workers=0", "--hidden=4")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("dtype", [*"?bBhHiIqQefdg", ">i4", ">f8"])
def test_any_dtype_that_holds_the_values_will_do(by_hand, save, dtype):
    cast = {}
    for name in ("format", *recordings.GREATEST):
        array = np.array(by_hand[name])
        with np.errstate(invalid="ignore"):
            cast[name] = array.astype(dtype) if (array.astype(dtype) == array).all() else array
    np.savez("plain.npz", **by_hand)
    save("cast.npz", **cast, env=np.array([ENV.encode()]), notes="An extra array is no fault.")
    assert contents("cast.npz") == contents("plain.npz")


def test_a_long_one_in_wide_numbers_is_not_taken_for_a_bomb(by_hand):
    tiled = {name: np.tile(by_hand[name], 100).astype(float) for name in recordings.GREATEST}
    np.savez_compressed("long.npz", **by_hand | tiled)
    assert len(recordings.Recording.read(Path("long.npz"))) == 30_000


def changed(array, index, value):
    array = np.array(array, float)
    array[index] = value
    return array


NOISE = (np.arange(1, 160, 4)[:, None] * 160 + np.arange(0, 40, 4)).ravel()
FAULTS = {
    "rewards[7] is 0.5, not a whole number": lambda a: {"rewards": changed(a["rewards"], 7, 0.5)},
    "rewards[7] is nan": lambda a: {"rewards": changed(a["rewards"], 7, np.nan)},
    "rewards[0] is 14.0": lambda a: {"rewards": changed(a["rewards"], 0, 14)},
    "actions[3] is 65538": lambda a: {"actions": changed(a["actions"], 3, 2**16 + 2).astype(int)},
    "from 0 to 5": lambda a: {"actions": changed(a["actions"], 3, 11)},
    "pixels[0] is -1.0": lambda a: {"pixels": changed(a["pixels"], 0, -1)},
    "'actions' holds text": lambda a: {"actions": ["up"] * 300},
    "'actions' has shape (300, 1)": lambda a: {"actions": np.array(a["actions"])[:, None]},
    "objects, 'rewards'": lambda a: {"rewards": np.array(a["rewards"], object)},
    "'rewards', of neither": lambda a: {"rewards": np.array(a["rewards"], complex)},
    "'starts' has 299 steps, and 'actions' 300": lambda a: {"starts": a["starts"][1:]},
    "'counts' adds up to": lambda a: {"pixels": a["pixels"][1:]},
    "no play to see": lambda a: {"pixels": [0], "counts": changed([0] * 300, 0, 1)},
    "400 separate things": lambda a: {"pixels": np.tile(NOISE, 300), "counts": [400] * 300},
    "no array 'starts'": lambda a: {"starts": None},
    "no array 'env'": lambda a: {"env": None},
    "not of Pong": lambda a: {"env": 5},
    "Upgrade": lambda a: {"format": 2},
    "no steps": lambda a: {"actions": []},
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_array_is_named_with_its_fault(by_hand, refused, cause):
    arrays = by_hand | FAULTS[cause](by_hand)
    np.savez("bad.npz", **{name: array for name, array in arrays.items() if array is not None})
    assert cause in refused("--imitate", "bad.npz")


def test_a_file_that_is_no_recording_gets_its_cause(by_hand, refused):
    np.savez("whole.npz", **by_hand)
    Path("cut.npz").write_bytes(Path("whole.npz").read_bytes()[:5000])
    np.savez("other.npz", x=np.ones(3))
    shutil.copy(DATA / "save_python2.p", "agent.npz")
    assert "cut off" in refused("--imitate", "cut.npz")
    assert "is not a recording" in refused("--imitate", "other.npz")
    assert "is not a recording" in refused("--imitate", "agent.npz")


@pytest.mark.parametrize(("steps", "cause"), [(3_000_000, "1,000,000"), (999_999, "no play")])
def test_a_small_file_of_very_many_steps_is_refused_at_once(refused, steps, cause):
    zeros = np.zeros(steps, np.uint8)
    counts = changed(zeros, 0, 1).astype(np.uint8)
    arrays = dict.fromkeys(("actions", "rewards", "starts"), zeros)
    np.savez_compressed("long.npz", format=1, env=ENV, pixels=[0], counts=counts, **arrays)
    before = time.process_time()
    assert cause in refused("--imitate", "long.npz")
    assert time.process_time() - before < 3


def test_no_recording_is_made_that_is_too_long_to_open(refused, monkeypatch):
    assert "limit" in refused("record", "pretrained", "--games=5000", "--out=long.npz")
    monkeypatch.setattr(recording, "MOST_STEPS", 20)
    with pytest.raises(PgpongError, match="limit of 20"):
        play("long.npz", steps=30)
    assert len(contents("long.npz")[0]) == 20


@pytest.fixture
def full(monkeypatch):
    """The folders that have no room, for the test to add to."""
    folders, real = set(), Path.write_bytes

    def write_bytes(path, data):
        if path.parent.resolve().name in folders:
            real(path, data[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(path, data)

    for name in ("disk", "home", "temporary", "stick"):
        Path(name).mkdir()
    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    monkeypatch.setattr(Path, "home", lambda: Path("home"))
    monkeypatch.setattr(tempfile, "tempdir", "temporary")
    return folders


def play(out, steps=5, then=lambda: None):
    game = Pong(ENV)
    game.start(np.random.default_rng(0))
    with recording.recording(Path(out), ENV) as recorder:
        for _ in range(steps):
            game.step(recorder.note(game, 2))
        then()


def test_a_full_disk_is_found_before_play(full, refused, monkeypatch):
    full.add("disk")
    monkeypatch.setattr(Pong, "start", None)
    assert "No space left" in refused("record", "pretrained", "--out=disk/me.npz")
    assert "Cannot write" in refused("record", "pretrained", f"--out={'long' * 100}.npz")


@pytest.mark.parametrize(
    ("filled", "kept"),
    [
        ({"disk"}, "home/me-1.npz"),
        ({"disk", "home"}, "temporary/me.npz"),
        ({"disk", "home", "temporary"}, "stick/me.npz"),
    ],
)
def test_play_is_kept_elsewhere_if_the_disk_fills_meanwhile(full, monkeypatch, filled, kept):
    Path("home/me.npz").write_text("An older one.")
    typed = iter(["no such folder", "stick"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    with pytest.raises(PgpongError, match="No space left") as error:
        play("disk/me.npz", then=lambda: full.update(filled))
    assert f"is in {Path(kept)} instead" in str(error.value)
    assert len(contents(kept)[0]) == 5
    assert Path("home/me.npz").read_text() == "An older one."
    assert not list(Path("disk").iterdir())


def test_ctrl_c_cannot_cut_the_saving_short(monkeypatch):
    def interrupted(*args, real=np.savez_compressed, **arrays):
        signal.raise_signal(signal.SIGINT)
        real(*args, **arrays)

    monkeypatch.setattr(np, "savez_compressed", interrupted)
    play("me.npz")
    assert len(contents("me.npz")[0]) == 5
