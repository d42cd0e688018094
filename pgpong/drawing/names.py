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


def own_name(agent: Agent) -> str:
    """Its run's, or else its file's."""
    return _parts(agent)[-1]


def summary(agent: Agent) -> str:
    """A 2016 file does not say how long it was trained."""
    recipe = agent.settings.recipe
    return f"{recipe}, {age(agent.steps)} steps" if agent.steps else recipe


def own_names(agent: Agent, other: Agent) -> tuple[str, str]:
    """Where the two have the same name, the folders in which they differ stand for them."""
    first, second = _parts(agent), _parts(other)
    for ours, theirs in zip(reversed(first), reversed(second), strict=False):
        if ours != theirs:
            return ours, theirs
    return own_name(agent), own_name(other)


def _parts(agent: Agent) -> tuple[str, ...]:
    file = Path(agent.name).absolute()
    if file.parent.name == "snapshots":
        return file.parent.parent.parts
    if file.name in ("best.pkl", "latest.pkl"):
        return file.parent.parts
    return *file.parent.parts, file.stem
