import itertools
import re
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from conftest import DATA, ROOT

import pgpong
from pgpong.atari.emulator import CLOCK
from pgpong.evaluation.screens import screen_of
from pgpong.frames import court

SAME_COURT = {
    "rgb": lambda frame: frame,
    "bgr": lambda frame: frame[:, :, ::-1],
    "floats": lambda frame: frame / np.float32(255),
    "centred": lambda frame: frame / 127.5 - 1,
    "gray": lambda frame: (frame @ [0.299, 0.587, 0.114]).round().astype(np.uint8),
    "one channel": lambda frame: frame[:, :, :1],
    "column order": np.asfortranarray,
}
NO_COURT = {
    "blank": np.zeros_like,
    "NaN": lambda frame: frame * np.nan,
    "numbers": lambda frame: frame.astype(object),
    "not one colour": lambda frame: frame + np.random.default_rng(0).normal(size=frame.shape),
    "another game": np.flipud,
    "no walls": lambda frame: frame - np.roll(frame, 1, axis=1),
}


@pytest.mark.parametrize("change", SAME_COURT)
def test_every_form_of_a_frame_shows_the_court_that_red_does(gym_frames, change):
    """The first frame is a reset's, which has a palette of its own."""
    for frame in gym_frames[::5]:
        assert np.array_equal(court(screen_of(SAME_COURT[change](frame))), court(frame[:, :, 0]))


def test_a_pooled_frame_shows_all_of_both_even_mirrored(gym_frames):
    for before, now in itertools.pairwise(gym_frames[1:]):
        before, now = before[:, ::-1], now[:, ::-1]
        both = court(screen_of(before)) | court(screen_of(now))
        assert np.array_equal(court(screen_of(np.maximum(before, now))), both)


def test_the_colours_that_cycle_once_the_clock_has_run_out_are_accepted():
    backgrounds = set()
    with gym.make("ALE/Pong-v5", frameskip=1) as env:
        env.reset(seed=0)
        ale = env.unwrapped.ale
        ale.setRAM(CLOCK, 255)
        for _ in range(300):
            env.step(0)
        for colours in range(1, 256):
            ale.setRAM(CLOCK + 1, colours)
            env.step(0)
            frame = env.step(0)[0]
            backgrounds.add(screen_of(frame).item(12, 80))
            screen_of(ale.getScreenGrayscale())
    assert len(backgrounds) > 30


@pytest.mark.parametrize("cause", NO_COURT)
def test_a_frame_with_no_court_is_refused_with_the_cause(gym_frames, cause):
    with pytest.raises(pgpong.PgpongError, match=cause):
        screen_of(NO_COURT[cause](gym_frames[100]))


def test_normalised_frames_are_refused_from_the_first():
    agent = pgpong.load(DATA / "format-1/fast")
    with gym.wrappers.NormalizeObservation(gym.make("ALE/Pong-v5")) as env:
        first, _ = env.reset(seed=0)
        for step in range(100):
            later = env.step(2 + step // 5 % 2)[0]
    for frame in (first, later):
        with pytest.raises(pgpong.PgpongError, match="NormalizeObservation"):
            agent.act(frame)


def test_the_full_action_space_has_the_same_moves(gym_frames):
    usual, full = pgpong.load(), pgpong.load(full_action_space=True)
    with gym.make("ALE/Pong-v5") as six, gym.make("ALE/Pong-v5", full_action_space=True) as all_18:
        names, all_names = (
            six.unwrapped.get_action_meanings(),
            all_18.unwrapped.get_action_meanings(),
        )
    moves = [names[usual.act(frame)] for frame in gym_frames]
    assert [all_names[full.act(frame)] for frame in gym_frames] == moves
    assert {"RIGHT", "LEFT"} <= set(moves)


@pytest.mark.parametrize("is_patched", [False, True])
def test_such_an_agent_is_scored_as_any_other(is_patched):
    usual, full = (pgpong.load(DATA / "format-1/fast", full_action_space=f) for f in (False, True))
    if is_patched:
        full.act = full.act
    still = SimpleNamespace(reset=list, act=lambda frame: 0)
    first, second = (pgpong.tournament(agent, still, points=4) for agent in (usual, full))
    assert (first.steps, first.points.tolist()) == (second.steps, second.points.tolist())


def test_the_references_example_of_wrappers_wins_points(gym_frames):
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    section = reference.split("### In other people's wrappers")[1]
    names = {}
    for code in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        exec(code, names)
    assert names["score"] > 0

    right, left = (pgpong.load(DATA / "format-1/fast") for _ in range(2))
    with gym.make("ALE/Pong-v5") as env:
        meanings = env.unwrapped.get_action_meanings()  # PettingZoo numbers its six the same.
    for frame in gym_frames[:60]:
        move = meanings[right.act(frame)].replace("NOOP", "")
        assert meanings[names["zoo_action"](left, frame[:, ::-1], is_left=True)] == f"{move}FIRE"
