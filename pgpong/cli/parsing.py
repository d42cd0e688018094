"""From the words of a command line to one command's dataclass."""

from collections.abc import Sequence
from typing import Protocol

from cyclopts import App, CycloptsError, Parameter

from pgpong import __version__
from pgpong.cli import learning, playing, showing, watching
from pgpong.system import output
from pgpong.system.errors import PgpongError


class Command(Protocol):
    def run(self) -> None: ...


COMMANDS: dict[str, type[Command]] = {
    "train": learning.Train,
    "eval": playing.Eval,
    "watch": watching.Watch,
    "versus": playing.Versus,
    "tournament": playing.Tournament,
    "record": watching.Record,
    "plot": showing.Plot,
    "weights": showing.Weights,
    "report": showing.Report,
    "sweep": learning.Sweep,
    "gridworld": learning.Gridworld,
    "check": learning.Check,
}


def parse(words: Sequence[str]) -> Command | None:
    """None if the words asked only for help or the version, which is then printed."""
    name = words[0] if words and not words[0].startswith("-") else "train"
    if name not in COMMANDS:
        raise PgpongError(f"There is no command {name!r}. Use one of {', '.join(COMMANDS)}.")
    app = App(
        name="pgpong",
        help="Pong from pixels, by policy gradients. With no command, it trains.",
        version=f"pgpong {__version__}",
        help_format="plaintext",
        default_parameter=Parameter(negative_iterable=(), negative_bool=(), allow_repeating=True),
    )
    app.default(COMMANDS["train"])
    for order, (word, command) in enumerate(COMMANDS.items()):
        app.command(command, name=word, sort_key=order)
    try:
        make, given, _ = app.parse_args(words, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        problem = " ".join(str(error).split())
        raise PgpongError(f"{problem} See `{output.command(name, '--help')}`.") from None
    parsed: Command | None = make(*given.args, **given.kwargs)
    return parsed
