"""Flags that several commands share, and flags made from the settings' own dataclasses.

Numbers are kept as they were typed. They are read where Python's arguments are, by the same rules.
"""

from collections.abc import Callable
from dataclasses import Field, field, fields, make_dataclass
from typing import Annotated, Any

from cyclopts import Group, Parameter

from pgpong.learners import LEARNERS
from pgpong.options.checks import CHOICES, FIELDS, typed, users
from pgpong.settings import ENVS, GridSettings, Settings

AGENT = "a checkpoint, a run's folder, a 2016 save.p, or pretrained [default: your latest run]"


def _own(setting: str) -> Parameter:
    return Parameter(help=f"{FIELDS[setting].metadata['gloss']} [default: the agent's own]")


Switch = Annotated[bool, Parameter(show_default=False)]
AgentName = Annotated[str | None, Parameter(help=AGENT, name="AGENT")]
Seed = Annotated[str, Parameter(help="of the first game")]
Env = Annotated[str | None, Parameter(help=f"{', '.join(ENVS)} [default: the agent's own game]")]
Difficulty = Annotated[str | None, _own("difficulty")]
Mode = Annotated[str | None, _own("mode")]
Workers = Annotated[
    str | None, Parameter(help="processes to play in; 0 keeps to this one [default: one a core]")
]
Sample = Annotated[
    bool | None,
    Parameter(
        negative_bool="no-",
        help="draw each move, in place of taking the best [default: only classic and save.p]",
    ),
]
Saliency = Annotated[Switch, Parameter(help="show which inputs drive each move")]
Json = Annotated[Switch, Parameter(help="print the result as JSON")]


def _defaults(setting: Field[Any]) -> str:
    values = {r: typed(getattr(LEARNERS[r].DEFAULTS, setting.name)) for r in users(setting.name)}
    if setting.name == "recipe" or [*values.values()] == [typed(setting.default)] * len(LEARNERS):
        return f"default: {typed(setting.default)}"
    return ", ".join(f"{recipe} {value}" for recipe, value in values.items())


def _flags_of(settings: type, defaults: Callable[[Field[Any]], str]) -> Any:
    """A dataclass with the same fields, each None unless its flag is given."""
    group, flags = Group("Settings"), []
    for setting in fields(settings):
        choices = f": {', '.join(CHOICES[setting.name])}" if setting.name in CHOICES else ""
        gloss = f"{setting.metadata['gloss']}{choices} [{defaults(setting)}]"
        kind: Any = {bool: bool, tuple: list[str]}.get(type(setting.default), str)
        about = Parameter(
            help=gloss,
            group=group,
            negative_bool="no-",
            consume_multiple=kind == list[str],
        )
        flags.append((setting.name, Annotated[kind | None, about], field(default=None)))
    return make_dataclass(f"{settings.__name__}Flags", flags, kw_only=True)


SettingFlags: Any = _flags_of(Settings, _defaults)
GridFlags: Any = _flags_of(GridSettings, lambda setting: f"default: {setting.default}")


def given(command: object) -> dict[str, Any]:
    """Flags that are left out are not passed on, so each default stands once, in its function."""
    return {name: value for name, value in vars(command).items() if value is not None}
