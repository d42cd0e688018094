name: The README's commands, on three systems
on: [push, pull_request]
permissions:
  contents: read
jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m venv .venv && "$BIN/pip" install -e . && "$BIN/python" run.py --minutes 1
      - run: |
          "$BIN/pgpong" eval --games 4
          "$BIN/pgpong" report --games 2
          "$BIN/pgpong" record pretrained --seconds 5 --out game.mp4
      - run: |
          "$BIN/pip" install -e ".[test]" && "$BIN/python" -m pytest
