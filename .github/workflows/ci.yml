name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # A newer clippy has new lints, which would fail a commit that passed before.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        # On Windows this is Git's, which also puts the `sh` that the tests use on PATH.
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          # `judge --against` needs the base of a pull request, and the installation check clones this checkout.
          fetch-depth: 0
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rustfmt,clippy
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os == 'Linux'
        run: bash .ci/install release
      - if: runner.os != 'Linux'
        run: bash .ci/native
      - name: Judge the cases, if an earlier check stopped the run
        if: failure() && runner.os == 'Linux' && hashFiles('target/reports/summary.md') == ''
        run: bash .ci/own-cases
      - name: Publish the summary
        if: always() && hashFiles('target/reports/summary.md') != ''
        run: cat target/reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Publish the JUnit file, the page and the JSON report
        if: always() && hashFiles('target/reports/*') != ''
        uses: actions/upload-artifact@v6
        with:
          name: reports-${{ matrix.os }}
          path: target/reports
