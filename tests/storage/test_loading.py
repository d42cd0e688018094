import io
import os
import pickle
import sys
import zipfile
from collections import OrderedDict
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, python, saved
from pong_2016 import preprocess

import pgpong
from pgpong import checkpoint
from pgpong.storage import reading

RNG = np.random.default_rng(0)
W1, W2 = RNG.normal(size=(4, 6400)), RNG.normal(size=4)
MODEL = {"W1": W1, "W2": W2}
OURS = (DATA / "format-1/early/best.pkl").read_bytes()
FIELDS = pickle.loads(OURS)


def load(data):
    Path("file.pkl").write_bytes(data if isinstance(data, bytes) else pickle.dumps(data))
    return pgpong.load("file.pkl")


class Calls:
    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize(
    "layout",
    [
        MODEL,
        {"model": MODEL, "reward": np.float64(-3), "seen": np.zeros(0)},
        (MODEL, 7000),
        {"1": np.asfortranarray(W1), "2": W2.astype(">f8")},
        {"w1": W1.T, "w2": W2[:, None]},
        {"my net": {1: W1, 2: W2}, "episode": 3},
        {"cache": {"W1": W1 * 0, "W2": W2 * 0}, "params": OrderedDict(MODEL)},
    ],
    ids=["plain", "model", "tuple", "numbered", "lower case", "any key", "beside a cache"],
)
def test_2016_files_and_their_ports(layout, protocol):
    weights = load(pickle.dumps(layout, protocol)).network.weights
    assert np.allclose(weights["W1"], W1.T)
    assert np.allclose(weights["W2"][:, 0], W2)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_python_2_file_plays_by_the_2016_formula(gym_frames, newline):
    data = (DATA / "save_python2.p").read_bytes()
    model, agent = pickle.loads(data, encoding="latin1"), load(data.replace(b"\n", newline))
    before, actions = preprocess(gym_frames[0]), []
    for frame in gym_frames:
        now = preprocess(frame)
        logit = model["W2"] @ np.maximum(model["W1"] @ (now - before), 0)
        actions.append(agent.act(frame))
        assert agent.chance_of_up == pytest.approx(1 / (1 + np.exp(-logit)), abs=1e-6)
        before = now
    assert agent.sample
    assert set(actions) == {2, 3}


BAD = {
    "empty": b"",
    "cut off": OURS[: len(OURS) // 2],
    "checksum": OURS[:2000] + bytes([OURS[2000] ^ 1]) + OURS[2001:],
    "LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
    "web page": b"\xef\xbb\xbf\n\n<!DOCTYPE html><html>",
    "damaged": b"PK\x03\x04 and so on",
    "several networks": {"a": MODEL, "b": dict(MODEL)},
    r"4 inputs.*\(9, 4\)": {"W1": np.ones((9, 4)), "W2": np.ones(9)},
    "weights that this network lacks": FIELDS | {"weights": FIELDS["weights"] | {"b1": W2}},
    "setting that this pgpong lacks": FIELDS | {"settings": FIELDS["settings"] | {"mine": 1}},
    "not a checkpoint": b"steps,seconds,score\n",
    "neither": [1, 2, 3],
    "not finite": {"W1": W1, "W2": W2 * np.nan},
    "infinity": {"W1": W1 * 1e300, "W2": W2},
    "5200 inputs": {"W1": W1[:, :5200], "W2": W2},
    "3 actions": {"W1": W1, "W2": np.ones((3, 4))},
    "three layers": MODEL | {"W3": W2},
    "biases": MODEL | {"b1": W2},
    "newer": FIELDS | {"format": checkpoint.FORMAT + 1},
    "wrong shape": FIELDS | {"weights": MODEL},
    "no proper 'steps'": FIELDS | {"steps": None},
    "--env cannot be": FIELDS | {"settings": FIELDS["settings"] | {"env": "Breakout"}},
    "other than numbers": {"W1": np.array([None])},
    "could run code": Calls(os.mkdir, ("pwned",)),
}


@pytest.mark.parametrize("cause", BAD)
def test_each_bad_file_gets_its_own_line(cause):
    with pytest.raises(pgpong.PgpongError, match=cause) as error:
        load(BAD[cause])
    assert "\n" not in str(error.value)
    assert not Path("pwned").exists()


@pytest.mark.parametrize("dtype", ["O", np.dtype("O"), np.dtype([("a", "O")])])
def test_numpys_constructor_cannot_turn_bytes_into_pointers(dtype):
    with pytest.raises(pgpong.PgpongError):
        load(Calls(np.ndarray, ((1,), dtype, b"\x01" * 8)))


def test_a_file_past_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setattr(reading, "LARGEST_FILE", 100)
    monkeypatch.setattr(Path, "read_bytes", None)
    with pytest.raises(pgpong.PgpongError, match="limit"):
        load(OURS)


@pytest.mark.parametrize("name", ["best.pkl", "latest.pkl"])
def test_a_cut_or_corrupted_file_is_refused_or_unharmed(name):
    path, rng = DATA / "format-1/early" / name, np.random.default_rng(0)
    data, weights, refusals = path.read_bytes(), saved(path)["weights"], 0
    for place in [
        *rng.integers(len(data), size=100),
        *range(30),
        *range(len(data) - 30, len(data)),
    ]:
        flipped = bytearray(data)
        flipped[place] ^= rng.integers(1, 256)
        for damaged in (data[:place], bytes(flipped)):
            try:
                loaded = load(damaged).network.weights
            except pgpong.PgpongError:
                refusals += 1
            else:
                assert all(np.array_equal(loaded[key], weights[key]) for key in weights)
    assert refusals > 280


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_npz_from_the_6000_input_fork_plays_the_top_of_the_court(save, cli):
    save("fork.npz", w1=W1[:, :6000], w2=W2)
    weights = pgpong.load("fork.npz").network.weights["W1"]
    assert np.allclose(weights[:6000], W1.T[:6000])
    assert not weights[6000:].any()
    assert "Pong-v0" in cli("eval", "fork.npz", "--games", 1)


def doubled(wrap, times=60):
    """Pickle instructions for a thing that holds itself twice over, so many times."""
    return b"K\x01" + (b"2\x86" if wrap is tuple else b"q\x000(h\x00h\x00l") * times


def bombs():
    buffer, dtype = bytes(100_000), np.dtype("f8")
    maker = np.zeros(1).__reduce_ex__(5)[0]
    yield bytes.fromhex("80027d7280d1f0082e")
    for key in (b"}%bNs.", b"}(%bNu.", b"(%bNd.", b"\x8f(%b\x90.", b"(%b\x91.", b"%b."):
        yield b"\x80\x04" + key % doubled(tuple)
    yield b"\x80\x04" + doubled(list) + b"."
    yield b"\x80\x04" + b"N" + b"\x85" * 200_000 + b"."
    yield b"\x80\x05\x96" + (2**33).to_bytes(8, "little") + b"."
    yield b"\x80\x04" + b"\x8f" * 5_000_000 + b"."
    yield pickle.dumps([Calls(maker, (buffer, dtype, (12_500,), "C")) for _ in range(20_000)], 4)
    yield pickle.dumps({"W1": np.zeros((10**9, 0)), "W2": np.zeros(0)})
    yield pickle.dumps(FIELDS | {"weights": dict.fromkeys(map(str, range(20_000)), W1)})
    vast = {"hidden": 1024, "offsets": (1, 2, 3), "reach": 40}
    yield pickle.dumps(FIELDS | {"format": 2, "settings": FIELDS["settings"] | vast})
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("W1.npy", bytes(60_000_000))
    yield data.getvalue()


UNDER_A_CAP = """
import pathlib, resource, pgpong, psutil
pgpong.load()
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
cap = psutil.Process().memory_info().vms + 300_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in pathlib.Path().glob("*.pkl"):
    try:
        pgpong.load(path)
    except pgpong.PgpongError as error:
        assert not isinstance(error.__context__, MemoryError), path
        assert len(str(error)) < 500 and "\\n" not in str(error), path
    else:
        print(path.stem)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as only Linux does")
def test_no_small_file_takes_much_time_or_memory():
    for number, data in enumerate(bombs()):
        Path(f"bomb-{number}.pkl").write_bytes(data)
    rng = np.random.default_rng(0)
    tiny = {
        "settings": FIELDS["settings"] | {"pools": (80,), "hidden": 1},
        "weights": {"W1": np.ones((2, 1)), "W2": np.ones((1, 2))},
    }
    seeds = [pickle.dumps(FIELDS | tiny, protocol) for protocol in (0, 2, 4, 5)]
    np.savez(archive := io.BytesIO(), W1=np.ones((2, 3)), W2=np.ones(2))
    for number in range(1500):
        data = bytearray([*seeds, archive.getvalue()][number % 5])
        for place in rng.integers(len(data), size=rng.integers(1, 4)):
            data[place : place + rng.integers(2)] = rng.bytes(rng.integers(1, 3))
        Path(f"fuzz-{number}.pkl").write_bytes(data)
    result = python("-c", UNDER_A_CAP)
    assert (result.returncode, result.stderr) == (0, "")
    assert "bomb" not in result.stdout


@pytest.mark.parametrize("protocol", [2, 4])
def test_a_run_that_a_user_has_pickled_again_resumes_and_still_opens(run, protocol):
    (run / "latest.pkl").write_bytes(pickle.dumps(saved(run / "latest.pkl"), protocol))
    pgpong.train(out=run, steps=3100, workers=0, quiet=True)
    assert pgpong.load(run / "latest.pkl").steps >= 3100
