"""One trial of a sweep: train a run, then score it. This is what a worker is sent."""

import json
import tempfile
from pathlib import Path
from typing import Any

from pgpong.plumbing.agents import Agent
from pgpong.plumbing.files import write
from pgpong.plumbing.folder import RunFolder
from pgpong.plumbing.matches import evaluate
from pgpong.plumbing.training import train

Files = dict[str, bytes]  # A folder's contents, by relative path.
SCORE_FILE = "score.json"


def trial(folder: Path, settings: dict[str, Any], steps: int, games: int) -> Files:
    """Work in `folder`, where the results stay. Whatever is already done is not done again."""
    train(out=folder, steps=steps, workers=0, quiet=True, **settings)
    agent = Agent.load(RunFolder(folder).latest)
    asked = {"trained_steps": agent.steps, "games": games}
    if not (folder / SCORE_FILE).exists() or not asked.items() <= read_score(folder).items():
        seed = (
            settings["seed"] * games % 10**12
        )  # So that no two seeds are scored on the same games.
        score = evaluate(agent, games, seed, agent.settings.env, workers=0)
        write(folder / SCORE_FILE, json.dumps(score.as_dict() | asked).encode())
    return {}


def trial_elsewhere(files: Files, settings: dict[str, Any], steps: int, games: int) -> Files:
    """The same on a machine that cannot see our disk: the folder travels there and back."""
    with tempfile.TemporaryDirectory() as name:
        unpack(files, Path(name))
        trial(Path(name), settings, steps, games)
        return pack(Path(name))


def read_score(folder: Path) -> dict[str, Any]:
    score: dict[str, Any] = json.loads((folder / SCORE_FILE).read_bytes())
    return score


def pack(folder: Path) -> Files:
    paths = [
        *folder.glob("snapshots/*.pkl"),
        *folder.glob("metrics*.csv"),
        *folder.glob(SCORE_FILE),
    ]
    paths += [*folder.glob("latest.pkl"), *folder.glob("best.pkl")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def unpack(files: Files, folder: Path) -> None:
    for name in sorted(files, key=lambda name: name != "latest.pkl"):  # First: it makes it a run.
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name, files[name])
