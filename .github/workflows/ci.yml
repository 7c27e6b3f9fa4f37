name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    strategy:
      fail-fast: false
      matrix:
        tests: [usual, slow]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
    # .ci/run installs Debian's packages as root, and its tests start a Docker engine of their own.
    container:
      image: python:3.11-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: .ci/run
        if: matrix.tests == 'usual'
      - run: .ci/run -e slow
        if: matrix.tests == 'slow'

  runtime:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      # The samples are compared byte for byte, so their line endings must stay as they are.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - run: python -m pip install ".[test]"
      - run: python -m pytest tests/unit --ignore=tests/unit/lab --ignore=tests/unit/cli/lab --ignore=tests/unit/report --ignore=tests/unit/ci
