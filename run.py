"""Train pgpong, or run any of its commands: python run.py --help"""

# Any Python may be asked to run this file, so it uses no new syntax.
import sys

NEEDED = ("ale_py", "cyclopts", "filelock", "numpy", "rich", "threadpoolctl", "wakepy")
SET_UP = "python3 -m venv .uv && .uv/bin/pip install uv && .uv/bin/uv run run.py"
if sys.platform == "win32":
    SET_UP = r"py -m venv .uv && .uv\Scripts\pip install uv && .uv\Scripts\uv run run.py"
ADVICE = " In pgpong's folder, this sets it up and trains:\n  " + SET_UP

if __name__ == "__main__":
    if sys.version_info[:2] != (3, 14):
        sys.exit("pgpong: its emulator needs Python 3.14, which uv can fetch." + ADVICE)

    from importlib.util import find_spec

    for library in NEEDED:
        if find_spec(library) is None:
            sys.exit("pgpong: " + library + " is not installed." + ADVICE)

    from pgpong.cli.main import main

    sys.exit(main())
