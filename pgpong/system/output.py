"""Printing that cannot end a run, whether its reader has gone or cannot show a character."""

import io
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def say(text: object) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    try:
        print(printable(text, encoding), flush=True)
    except OSError:  # A closed pipe or terminal. What is left in the buffer would fail at exit.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())


def printable(text: object, encoding: str = "utf-8") -> str:
    """A file's name may hold bytes that are no characters at all."""
    return str(text).encode(encoding, "replace").decode(encoding)


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """In Markdown, which reads well as it is."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    grid, text = Table(*heads, box=box.MARKDOWN), io.StringIO()
    for row in rows:
        grid.add_row(*row)
    Console(
        file=text, markup=False, emoji=False, width=400, force_jupyter=False, color_system=None
    ).print(grid)
    return text.getvalue().strip()


def command(*words: object) -> str:
    """A command line that runs this same pgpong, for the user to copy."""
    script = Path(sys.argv[0])
    # `uv run` sets UV, and puts pgpong on a PATH that the user's shell does not have.
    if script.stem == "pgpong" and shutil.which("pgpong") and "UV" not in os.environ:
        return _quoted("pgpong", *words)
    if script.name == "run.py":
        return python_command(script, *words)
    return python_command("-m", "pgpong", *words)


def python_command(*words: object) -> str:
    """A command line that runs this same Python, whether or not its environment is active."""
    python = Path(sys.executable)
    if python.is_relative_to(Path.cwd()):
        python = python.relative_to(Path.cwd())
    return _quoted(python, *words)


def _quoted(*words: object) -> str:
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return quote([str(word) for word in words])
