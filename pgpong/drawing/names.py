"""What to call an agent in a picture, where there is no room for its file's path."""

from pathlib import Path

from pgpong.evaluation.agent import Agent


def age(steps: int) -> str:
    """Such as 30k or 8M. A snapshot is taken a little after its round number of steps."""
    rounded = float(f"{steps:.2g}")
    for size, unit in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:g}{unit}"
    return str(steps)


def own_names(agent: Agent, other: Agent) -> tuple[str, str]:
    """Each one's run or file. If that is the same for both, the folders in which they differ."""
    first, second = _parts(agent), _parts(other)
    for ours, theirs in zip(reversed(first), reversed(second), strict=False):
        if ours != theirs:
            return ours, theirs
    return first[-1], second[-1]


def _parts(agent: Agent) -> tuple[str, ...]:
    file = Path(agent.name).absolute()
    if file.parent.name == "snapshots":
        return file.parent.parent.parts
    if file.name in ("best.pkl", "latest.pkl"):
        return file.parent.parts
    return *file.parent.parts, file.stem
