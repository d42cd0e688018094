"""Released formats open whole, play the same moves, and train on as they would have."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, saved, train

import pgpong
from pgpong.options.checks import in_use

RECIPES = pytest.mark.parametrize("recipe", ["fast", "dqn", "classic"])


@RECIPES
def test_a_format_1_agent_makes_the_same_moves(recipe, gym_frames):
    agent, then = pgpong.load(DATA / "format-1" / recipe), np.load(DATA / f"format-1/{recipe}.npz")
    actions, chances = zip(*[(agent.act(f), agent.chance_of_up) for f in gym_frames], strict=True)
    assert list(actions) == then["actions"].tolist()
    assert np.allclose(chances, then["chances"], atol=1e-5)


@RECIPES
@pytest.mark.parametrize("resumed", [True, False])
def test_a_format_1_run_reaches_the_weights_that_it_would_have(recipe, resumed):
    old, then = DATA / "format-1" / recipe, np.load(DATA / f"format-1/{recipe}.npz")
    if resumed:
        shutil.copytree(old, "run")
    after = saved(
        train("run", 3000, **{} if resumed else in_use(vars(pgpong.load(old).settings)))
        / "latest.pkl"
    )
    assert (after["format"], after["steps"]) == (3, then["steps"])
    # Equal on one machine. Another may round its sums differently.
    assert all(np.allclose(w, then[name], atol=2e-4) for name, w in after["weights"].items())


@pytest.mark.parametrize("name", ["format-1/early", "format-1/dqn", "format-2", "format-3"])
def test_a_released_run_keeps_its_settings_and_history(name):
    folder = Path(shutil.copytree(DATA / name, "run"))
    before = saved(folder / "latest.pkl")
    assert (
        pgpong.plot(folder).axes[0].lines[0].get_ydata().tolist()
        == before["history"][:, 2].tolist()
    )
    after = saved(train(folder, before["steps"] + 1) / "latest.pkl")
    assert after["steps"] > before["steps"]
    assert before["settings"].items() <= after["settings"].items()
    rows, columns = before["history"].shape
    assert np.array_equal(after["history"][:rows, :columns], before["history"], equal_nan=True)
    assert [path.name for path in folder.glob("*.csv")] == ["metrics.csv"]
