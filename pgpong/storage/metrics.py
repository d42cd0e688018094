"""`metrics.csv`: a copy of the finished games for other programs. pgpong never depends on it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pgpong.storage import migration
from pgpong.storage.history import Table
from pgpong.system.errors import PgpongError
from pgpong.system.files import unused, write


def update_metrics(path: Path, games: Table, guard: Callable[[], None]) -> None:
    """Bring the file up to date. If a spreadsheet has it locked, the next save catches up.

    It only ever shows games that are saved, so anything else in it is somebody's own work.
    """
    ours = games.csv().encode()
    with suppress(OSError, PgpongError):
        found = path.read_bytes() if path.exists() else b""
        if found == ours:
            return
        if not ours.startswith(found) and not games.csv(migration.GAME_COLUMNS).encode().startswith(
            found
        ):
            guard()
            path.rename(unused(path.with_name("metrics-edited.csv")))
        write(path, ours, guard)
