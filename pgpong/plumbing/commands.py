"""A function for each command. Each imports only what it needs, to start quickly."""

import json
import sys
from pathlib import Path
from typing import Any

from pgpong.plumbing.agents import Agent
from pgpong.plumbing.options import checked


def _announce(agent: str | None, sample: bool | None = None, seed: int = 0) -> Agent:
    loaded = Agent.load(agent, checked("seed", seed), sample)
    print(f"Agent: {loaded}", flush=True)
    return loaded


def train(**args: Any) -> None:
    from pgpong.plumbing import training

    training.train(**args)


def eval(agent: str | None, sample: bool | None = None, as_json: bool = False, **args: Any) -> None:
    from pgpong.plumbing.matches import evaluate

    score = evaluate(
        Agent.load(agent, sample=sample) if as_json else _announce(agent, sample), **args
    )
    print(json.dumps(score.as_dict()) if as_json else score)


def watch(agent: str | None, sample: bool | None = None, **args: Any) -> None:
    from pgpong.pictures import window

    window.watch(_announce(agent, sample), **args)


def record(
    agent: str | None, out: Path, sample: bool | None = None, ages: bool = False, **args: Any
) -> None:
    from pgpong.pictures import video

    if ages:
        video.record_ages(agent, out, sample, **args)
    else:
        video.record(_announce(agent, sample), out, **args)
    print(f"Wrote {out}")


def plot(runs: list[str], out: Path) -> None:
    from pgpong.pictures import curves

    print(f"Wrote {out}, from {', '.join(map(str, curves.plot(runs, out)))}")


def weights(agent: str | None, out: Path) -> None:
    from pgpong.pictures import units

    units.draw(_announce(agent), out)
    print(f"Wrote {out}")


def report(run: str | None, **args: Any) -> None:
    from pgpong.pictures import report

    print(f"Wrote {report.write_report(run, **args)}")


def gridworld(out: Path | None = None, **args: Any) -> None:
    from pgpong.pictures import table

    table.teach(args, out, live=sys.stdout.isatty())


def sweep(grid: list[str], **args: Any) -> None:
    from pgpong.plumbing import sweeps

    sweeps.sweep(sweeps.combinations(grid), **args)
