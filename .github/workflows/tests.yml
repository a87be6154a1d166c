name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}, ${{ matrix.libraries }} libraries
    runs-on: ${{ matrix.system }}-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu, macos, windows]
        python: ["3.14", "3.15"]
        libraries: [highest]
        include:
          - system: ubuntu
            python: "3.14"
            libraries: lowest-direct
    env:
      REQUIRE_CONFINEMENT: ${{ matrix.system == 'ubuntu' && '1' || '' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - run: uv pip install --system --resolution ${{ matrix.libraries }} -e ".[test]"
      - run: battlepy doctor
      - run: pytest -rs

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: python -m pip install -e ".[test,lint]"
      - run: .ci/lint
