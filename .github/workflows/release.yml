name: Release

# A tag such as v0.1.0 builds the packages for every system, and attaches them to the release with that name.
on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: '3.13'
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Check that the tag and Cargo.toml agree
        run: |
          if ! grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" harness/Cargo.toml; then
              echo "::error::The tag is not the version in harness/Cargo.toml."
              exit 1
          fi
          grep -qxF "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" harness/Cargo.toml ||
              echo "::warning::cargo binstall cannot find this release: set repository in harness/Cargo.toml."
      - run: bash .ci/package target/packages
      - if: runner.os == 'Linux'
        run: bash .ci/try-packages target/packages
      - name: Judge this repository with the wheel's program
        run: |
          python -m pip install --no-index target/packages/*.whl
          judge
      - uses: actions/upload-artifact@v6
        with:
          name: packages-${{ matrix.os }}
          path: target/packages
          if-no-files-found: error

  attach:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: packages-*
          merge-multiple: true
      - run: sha256sum judge* > SHA256SUMS
      # The release is already there if the tag was made on GitHub's page for releases.
      - run: |
          if gh release view "$GITHUB_REF_NAME" > /dev/null; then
              gh release upload "$GITHUB_REF_NAME" --clobber judge* SHA256SUMS
          else
              gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'See CHANGELOG.md.' judge* SHA256SUMS
          fi
