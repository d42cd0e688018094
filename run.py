"""Train pgpong, or run any of its commands: python run.py --help"""

from pgpong.plumbing.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
