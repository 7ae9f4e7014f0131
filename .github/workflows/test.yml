name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The check of the public API compares with the released commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test
      - run: scripts/test api

  # The tests' mock tools are shell scripts, so the other systems get a build and the built-in checks.
  build:
    strategy:
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --locked -- check --no-backend samples/saxpy.ll samples/blur.spvasm
