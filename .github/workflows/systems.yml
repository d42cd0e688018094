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
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.os == 'windows-latest' && 'Scripts' || 'bin' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15" # What users have. uv then finds or fetches 3.14.
      - run: python -m venv .uv && ".uv/$BIN/pip" install uv && ".uv/$BIN/uv" run run.py --minutes 1
      - run: |
          ".venv/$BIN/pgpong" eval --games 4
          ".venv/$BIN/pgpong" report --games 2
          ".venv/$BIN/pgpong" record pretrained --seconds 5 --out game.mp4
      - run: |
          ".uv/$BIN/uv" run --extra test pytest
