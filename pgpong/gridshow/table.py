"""`gridworld`: the Q-table as it fills in, in the terminal or as a GIF."""

import itertools
import time
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.live import Live

from pgpong.gridshow.captions import moments, verdict
from pgpong.gridshow.text import as_text
from pgpong.gridworld import q_learning
from pgpong.gridworld.world import Table
from pgpong.options.numbers import number
from pgpong.settings import GridSettings
from pgpong.system.files import check_output

RATE = 10  # Pictures a second.


def teach(given: dict[str, Any], out: Path | None, live: bool) -> None:
    settings = _settings(given)
    q, console = q_learning.new_table(settings), Console(soft_wrap=True)
    arrows = "↑→↓←" if console.encoding.startswith("utf") else "^>v<"

    if out is not None:
        _film(q, settings, out)
    elif live:
        with Live(console=console, auto_refresh=False, transient=True) as screen:
            for moment in moments(q, settings):
                screen.update(as_text(q, *moment, arrows), refresh=True)
                time.sleep(1 / RATE)
    else:
        for _ in q_learning.learn(q, settings):
            pass

    caption = verdict(q, settings)
    if out is not None:
        caption.append(f"Wrote {out}")
    console.print(as_text(q, caption, None, arrows))


def _settings(given: dict[str, Any]) -> GridSettings:
    values = {
        f.name: number(f.name, given[f.name], type(f.default), *f.metadata["range"])
        for f in fields(GridSettings)
        if f.name in given
    }
    return replace(GridSettings(), **values)


def _film(q: Table, settings: GridSettings, out: Path) -> None:
    from pgpong.gridshow.picture import as_picture
    from pgpong.videos.encoding import write_video

    check_output(out, (".gif", ".mp4"))
    learning = (as_picture(q, *moment) for moment in moments(q, settings))
    ending = (as_picture(q, verdict(q, settings), None) for _ in range(4 * RATE))
    write_video(itertools.chain(learning, ending), out, RATE)
