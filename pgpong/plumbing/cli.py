"""The command line. It imports nothing slow until it knows what to do."""

import argparse
import difflib
import io
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

from pgpong.plumbing.errors import PgpongError
from pgpong.plumbing.options import FIELDS, flag, uses, whole
from pgpong.settings import RECIPES, GridSettings

COMMANDS = {
    "train": "train an agent, or resume a run (the default command)",
    "eval": "score an agent over whole games",
    "watch": "watch a game in a window, or take the paddle",
    "record": "save a game as .gif or .mp4",
    "plot": "draw learning curves",
    "weights": "draw what the hidden units look for",
    "report": "write report.html in a run's folder",
    "gridworld": "watch tabular Q-learning fill in its table",
    "sweep": "train settings by seeds, then compare them",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PgpongError(f"{message}. See `{self.prog} --help`.")


def add_settings(parser: Parser) -> None:
    group = parser.add_argument_group("settings (fixed when a run starts; defaults in brackets)")
    for name, field in FIELDS.items():
        values = {recipe: asdict(s)[name] for recipe, s in RECIPES.items() if uses(recipe, name)}
        defaults = ", ".join(f"{recipe} {value}" for recipe, value in values.items())
        if name == "recipe" or list(values.values()) == [field.default] * len(RECIPES):
            defaults = str(field.default)
        kinds: dict[type, dict[str, Any]] = {
            bool: {"action": argparse.BooleanOptionalAction},
            tuple: {"type": whole, "nargs": "+", "metavar": "N"},
            int: {"type": whole, "metavar": "N"},
            float: {"type": float, "metavar": "X"},
            str: {},
        }
        gloss = f"{field.metadata['gloss']} [{defaults}]"
        group.add_argument(flag(name), help=gloss, **kinds[type(field.default)])


def make_parser(name: str) -> Parser:
    """Flags that are left out are not passed on, so each default stands once, in its function."""
    listing = "\n".join(f"  {command:<10} {gloss}" for command, gloss in COMMANDS.items())
    parser = Parser(
        prog=f"pgpong {name}",
        description=f"commands (each has its own --help):\n{listing}"
        if name == "train"
        else COMMANDS[name],
        usage="pgpong [COMMAND] [flags]" if name == "train" else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    add = parser.add_argument

    def count(flag: str, gloss: str) -> None:
        add(flag, type=whole, metavar="N", help=gloss)

    if name in ("eval", "watch", "record", "weights"):
        gloss = "a checkpoint, a run's folder, a 2016 save.p, or pretrained [your latest run]"
        add("agent", nargs="?", default=None, metavar="AGENT", help=gloss)
    if name in ("eval", "watch", "record"):
        count("--seed", "of the first game [0]")
        add("--env", help=f"{FIELDS['env'].metadata['gloss']} [ALE/Pong-v5]")
        gloss = "draw each move, in place of taking the best [only classic and save.p agents do]"
        add("--sample", action=argparse.BooleanOptionalAction, help=gloss)
    if name in ("watch", "record"):
        add("--saliency", action="store_true", help="show which pixels drive each move")
    if name in ("train", "eval", "sweep"):
        count("--workers", "processes to play in; 0 keeps to this one [one for each core]")

    if name == "train":
        add("--out", metavar="DIR", help="the run's folder [checkpoints/RECIPE]")
        count("--steps", "stop when the run has taken this many in all")
        add("--minutes", type=float, metavar="M", help="stop this long after starting")
        add("--hours", type=float, metavar="H", help="the same [8, if there is no other limit]")
        add("--start-from", metavar="AGENT", help="begin a new run with this agent's weights")
        add("--tensorboard", action="store_true", help="log for TensorBoard too (an extra)")
        add("--quiet", action="store_true", help="print nothing")
        add_settings(parser)
    elif name == "eval":
        count("--games", "how many [30]")
        add("--json", action="store_true", dest="as_json", help="print the result as JSON")
    elif name == "record":
        add("--out", type=Path, required=True, metavar="FILE", help="a .gif or .mp4")
        add("--seconds", type=float, metavar="S", help="stop after this much play [a whole game]")
        add("--no-panel", action="store_false", dest="panel", help="show the game alone")
        add("--ages", action="store_true", help="show a run's snapshots side by side [for 30 s]")
    elif name == "plot":
        add("runs", nargs="*", default=[], metavar="RUN", help="runs' folders [your latest run]")
    elif name == "report":
        add("run", nargs="?", default=None, metavar="RUN", help="a run's folder [your latest run]")
        count("--games", "how many to score the best agent on [30]")
    elif name == "gridworld":
        for field in GridSettings.__dataclass_fields__.values():
            gloss = f"{field.metadata['gloss']} [{field.default}]"
            add(
                flag(field.name),
                type=whole if field.type is int else float,
                metavar="X",
                help=gloss,
            )
        add("--out", type=Path, metavar="FILE", help="save it as a .gif")
    elif name == "sweep":
        gloss = "such as learning_rate=1e-3,3e-3 or split=true,false or pools=1,2+4+8"
        add("grid", nargs="*", default=[], metavar="SETTING=A,B", help=gloss)
        count("--seeds", "runs of each combination [3]")
        count("--seed", "the first of those seeds [0]")
        count("--steps", "for each run [300,000]")
        count("--games", "to score each run on [30]")
        add("--out", metavar="DIR", help="the sweep's folder [checkpoints/sweep]")
        add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster (an extra)")
    if name in ("plot", "weights"):
        add("--out", type=Path, required=True, metavar="FILE", help="a .png, .svg, .pdf or .jpg")
    return parser


def parse(words: Sequence[str]) -> tuple[str, dict[str, Any]]:
    name, *rest = words if words and not words[0].startswith("-") else ["train", *words]
    if name not in COMMANDS:
        raise PgpongError(f"There is no command {name!r}. Use one of {', '.join(COMMANDS)}.")
    parser = make_parser(name)
    args, unknown = parser.parse_known_args(rest)
    if unknown:
        close = difflib.get_close_matches(
            unknown[0].split("=")[0], parser._option_string_actions, 1
        )
        parser.error(f"{name} does not take {unknown[0]}" + (f"; try {close[0]}" if close else ""))
    return name, vars(args)


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Windows pipes cannot carry every character.
    try:
        name, args = parse(sys.argv[1:] if words is None else words)
        from pgpong.plumbing import commands

        getattr(commands, name)(**args)
    except KeyboardInterrupt:
        return 130
    except ModuleNotFoundError as error:
        scripts = r".venv\Scripts\python" if sys.platform == "win32" else ".venv/bin/python"
        steps = [
            f"{Path(sys.executable).name} -m venv .venv",
            f"{scripts} -m pip install -e .",
            f"{scripts} run.py",
        ]
        problem = f"{error.name} is not installed. In pgpong's folder, run:\n  {' && '.join(steps)}"
    except PgpongError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename or 'System error'}: {error.strerror or error}."
    else:
        return 0
    print(f"pgpong: {problem}", file=sys.stderr)
    return 1
