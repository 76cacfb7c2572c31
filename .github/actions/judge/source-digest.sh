#!/usr/bin/env bash
# Prints a digest of the source that the judge is built from, so that a kept program is never used for another source.
set -euo pipefail
cd "$(dirname "$0")/../../.."

files() { find Cargo.toml Cargo.lock harness/Cargo.toml harness/src -type f | LC_ALL=C sort; }
{ files; files | xargs cat; } | git hash-object --stdin
