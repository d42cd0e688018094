import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, preprocess_2016, saved

import pgpong
from pgpong.plumbing import unpickle

RNG = np.random.default_rng(0)
W1, W2 = RNG.normal(size=(4, 6400)), RNG.normal(size=4)
MODEL = {"W1": W1, "W2": W2}
OURS = (DATA / "format-1/best.pkl").read_bytes()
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
    ],
    ids=["plain", "model", "tuple", "numbered"],
)
def test_2016_files_and_their_ports(layout, protocol):
    weights = load(pickle.dumps(layout, protocol)).network.weights
    assert np.allclose(weights["W1"], W1.T)
    assert np.allclose(weights["W2"][:, 0], W2)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_python_2_file_plays_by_the_2016_formula(gym_frames, newline):
    data = (DATA / "save_python2.p").read_bytes()
    model, agent = pickle.loads(data, encoding="latin1"), load(data.replace(b"\n", newline))
    before, actions = preprocess_2016(gym_frames[0]), []
    for frame in gym_frames:
        now = preprocess_2016(frame)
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
    "archive": b"PK\x03\x04 and so on",
    "not a checkpoint": b"steps,seconds,score\n",
    "neither": [1, 2, 3],
    "not finite": {"W1": W1, "W2": W2 * np.nan},
    "infinity": {"W1": W1 * 1e300, "W2": W2},
    "6000 inputs": {"W1": W1[:, :6000], "W2": W2},
    "3 actions": {"W1": W1, "W2": np.ones((3, 4))},
    "three layers": MODEL | {"W3": W2},
    "biases": MODEL | {"b1": W2},
    "newer": FIELDS | {"format": 2},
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
    monkeypatch.setattr(unpickle, "LARGEST_FILE", 100)
    monkeypatch.setattr(Path, "read_bytes", None)
    with pytest.raises(pgpong.PgpongError, match="limit"):
        load(OURS)


@pytest.mark.parametrize("name", ["best.pkl", "latest.pkl"])
def test_a_cut_or_corrupted_file_is_refused_or_unharmed(name):
    path, rng = DATA / "format-1" / name, np.random.default_rng(0)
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
