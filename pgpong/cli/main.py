"""The way in, and the way out: whatever goes wrong becomes a line or two and an exit code."""

import io
import signal
import sys
from collections.abc import Sequence

from pgpong.system.errors import PgpongError, explaining_system_errors
from pgpong.system.signals import STOP_SIGNALS, handling


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Windows pipes cannot carry every character.
    try:
        # Every request to stop is treated as Ctrl-C, so that half-written files are cleared away.
        with handling(STOP_SIGNALS, signal.default_int_handler), explaining_system_errors():
            # isort: split
            from pgpong.cli.parsing import parse
            from pgpong.system.threads import one_thread  # Before NumPy is imported.

            if command := parse(sys.argv[1:] if words is None else words):
                with one_thread():
                    command.run()
    except KeyboardInterrupt, BrokenPipeError:
        return 130
    except PgpongError as error:
        print(f"pgpong: {error}", file=sys.stderr)
        return 1
    return 0
