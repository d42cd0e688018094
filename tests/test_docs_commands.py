"""The docs' commands, in the order that a reader meets them and in one folder, but very small.

Only how much is played is changed. The settings stay as they are written, since those decide
whether a command clashes with a run that an earlier one has left.
"""

import re
import runpy
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import ROOT
from test_docs import COURSE

from pgpong.atari import emulator
from pgpong.cli.parsing import parse
from pgpong.options import numbers
from pgpong.sweeps import plan
from pgpong.system.errors import PgpongError
from pgpong.windows.window import pygame

PAGES = [ROOT / "README.md", *COURSE, ROOT / "docs/reference.md", ROOT / "docs/results.md"]
COMMAND = re.compile(r"(?:^pgpong|^python run\.py|uv run run\.py|^python(?= tutorial/))( .*|$)")
SMALL = {
    "steps": "1",  # One batch.
    "games": "2",
    "points": "2",
    "seeds": "1",
}


def commands(text):
    """The words after the program's name, for each command in a block or in a sentence."""
    for block, span in re.findall(r"```(\w*\n.*?)```|`([^`]+)`", text, re.DOTALL):
        lines = block.splitlines() if block.startswith("sh") else [" ".join(span.split())]
        for line in lines:
            if match := COMMAND.search(line.strip()):
                words = shlex.split(match[1], comments=True)
                only_named = span and len(words) < 2 and line.startswith("pgpong")
                has_placeholder = any(re.match(r"\[?[A-Z]+\b", word) for word in words)
                if not (only_named or has_placeholder):
                    yield words


def run_small(words):
    command = parse(words)
    if command is None:  # It asked for help.
        return
    for flag, value in SMALL.items():
        is_setting = flag == "games" and hasattr(command, "recipe")
        is_left_out = flag in ("games", "points") and getattr(command, flag, None) is None
        if hasattr(command, flag) and not (is_setting or is_left_out):
            setattr(command, flag, value)
    if hasattr(command, "grid"):  # A sweep: check every combination, but train only the last.
        assert plan.combinations(command.grid)
        command.grid = [re.sub(r"=.*,", "=", setting) for setting in command.grid]
    command.run()


def run_until_it_prints(words, monkeypatch):
    """A tutorial program, with Ctrl-C after its first game."""

    def interrupt(line, **_):
        assert re.match(r"steps=\d+ score=-?\d", line)
        raise KeyboardInterrupt

    monkeypatch.setattr(sys, "argv", words)
    with suppress(KeyboardInterrupt):
        runpy.run_path(str(ROOT / words[0]), {"print": interrupt}, "__main__")


def test_commands_are_found_in_blocks_and_sentences():
    page = """
```sh
python3 -m venv .uv && .uv/bin/uv run run.py --minutes 1
python run.py     # All night.
python tutorial/any_game.py Acrobot-v1
```
`pgpong plot` draws. Try `pgpong eval
pretrained`, or `pgpong eval AGENT`, or `python run.py --steps 1M`.
"""
    assert [" ".join(words) for words in commands(page)] == [
        "--minutes 1",
        "",
        "tutorial/any_game.py Acrobot-v1",
        "eval pretrained",
        "--steps 1M",
    ]


@pytest.mark.filterwarnings("ignore::FutureWarning:gymnasium")  # Acrobot's own use of NumPy.
def test_every_command_works_after_those_before_it(monkeypatch):
    monkeypatch.setattr(emulator, "MOST_FRAMES", 320)  # Time for about one point.
    monkeypatch.setattr(numbers, "core_count", lambda: 0)  # Workers would not see that change.
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame.event, "get", lambda: [pygame.event.Event(pygame.QUIT)])
    answers = runpy.run_path(str(ROOT / "tests/homework/test_homework.py"))["ANSWERS"]
    Path("homework.py").write_text(answers, encoding="utf-8")

    failures = []
    for page in PAGES:
        for words in commands(page.read_text(encoding="utf-8")):
            try:
                if words and words[0].startswith("tutorial/"):
                    run_until_it_prints(words, monkeypatch)
                else:
                    run_small(words)
            except PgpongError as error:
                failures.append(f"{page.name}: {shlex.join(words)}: {error}")
    assert not failures, "\n".join(failures)
    assert Path("checkpoints/fast/latest.pkl").exists()
