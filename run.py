"""Train pgpong, or run any of its commands: python run.py --help"""

from pgpong.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
