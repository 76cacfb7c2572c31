#!/usr/bin/env bash
# Puts the judge in FOLDER/bin, unless an earlier job left it there. Any CI system can call this:
#
#     bash install.sh FOLDER [RELEASE]
#
# RELEASE is the address that the files of this version's release are under. Without it, or if it has no archive for
# this system, the judge is built from the source around this script, which needs Rust.
set -euo pipefail
(($# == 1 || $# == 2)) || { echo "usage: bash install.sh FOLDER [RELEASE]" >&2; exit 2; }
mkdir -p "$1/bin"
folder=$(cd "$1" && pwd)
release=${2:-}
digest=$(bash "$(dirname "$0")/source-digest.sh")
cd "$(dirname "$0")/../../.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() { echo "error: $1" >&2; exit 2; }

if [[ $(cat "$folder/source-digest" 2> /dev/null) == "$digest" ]] && "$folder/bin/judge" --version &> /dev/null; then
    echo "using the judge that an earlier job installed"
    exit
fi
rm -f "$folder/source-digest"

# The names are those that .ci/package gives.
case $(uname -s) in
    Darwin) os=macos ending=tar.gz program=judge ;;
    MINGW* | MSYS*) os=windows ending=zip program=judge.exe ;;
    *) os=$(uname -s | tr '[:upper:]' '[:lower:]') ending=tar.gz program=judge ;;
esac
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' harness/Cargo.toml | head -n 1)
name=judge-$version-$(uname -m | sed 's/arm64/aarch64/')-$os
archive=$name.$ending

download() { curl --fail --silent --show-error --location --retry 3 --output "$scratch/$1" "$release/$1"; }
sha256() { if [[ $os == macos ]]; then shasum -a 256; else sha256sum; fi | cut -d ' ' -f 1; }

if [[ -n $release ]] && download "$archive"; then
    download SHA256SUMS || fail "$release has no SHA256SUMS, so $archive cannot be checked"
    grep -qxF "$(sha256 < "$scratch/$archive")  $archive" "$scratch/SHA256SUMS" ||
        fail "$archive does not have the checksum that SHA256SUMS gives for it"
    (cd "$scratch" && if [[ $ending == zip ]]; then unzip -q "$archive"; else tar -xzf "$archive"; fi)
    install -m 755 "$scratch/$name/$program" "$folder/bin"
    echo "downloaded $archive, and checked its checksum"
else
    command -v cargo > /dev/null || fail "no release was downloaded, and building the judge needs Rust"
    echo "no release was downloaded, so the judge is built; that takes a few minutes"
    cargo install --quiet --locked --force --no-track --path harness --root "$folder" \
        --target-dir "${CARGO_TARGET_DIR:-$scratch/target}"
fi
echo "$digest" > "$folder/source-digest"
