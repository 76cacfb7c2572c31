# shellcheck shell=bash
# Sourced by every step: strict mode, the repository as the working folder, and a scratch folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# The tools that Debian does not package go here, so that they need no root.
tools=$target/ci-tools
PATH=$PATH:$tools/bin:$tools/node_modules/.bin

export oldest_rust
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' harness/Cargo.toml)
rust_version=$(rustc --version | cut -d ' ' -f 2)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

has() { command -v "$1" > /dev/null; }

# Runs `cargo COMMAND ARGS...` for other systems. Their standard library is built from its source, which serves
# for any target, even where rustup can add none.
cross_cargo() {
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$tools/rust-src-$rust_version/lib/rustlib/src/rust/library \
        CARGO_TARGET_DIR=$target/cross cargo "$1" --locked --quiet -Zbuild-std=std,panic_unwind "${@:2}"
}

# Puts this checkout's `judge` on PATH, or the one that $JUDGE names, with an empty cache.
use_judge() {
    [[ -n ${JUDGE:-} ]] || cargo build --locked --quiet -p harness
    mkdir "$scratch/bin"
    ln -s "$(realpath "${JUDGE:-$target/debug/judge}")" "$scratch/bin/judge"
    export PATH=$scratch/bin:$PATH JUDGE_CACHE_DIR=$scratch/cache
}

# Runs `COMMAND ARGS...` as an ordinary user, in a new home folder under $scratch and with only the given PATH.
as_new_user() {
    local path=$1 home switch_user=()
    shift
    home=$(mktemp -d "$scratch/home.XXXXXX")
    if ((EUID == 0)); then
        chmod 755 "$scratch"
        chown nobody "$home"
        switch_user=(setpriv --reuid "$(id -u nobody)" --regid "$(id -g nobody)" --clear-groups)
    fi
    "${switch_user[@]}" env -i --chdir "$home" PATH="$path" HOME="$home" "$@"
}

# Prints the code block under a heading of docs/ci.md, and fails if there is none.
recipe() {
    awk -v heading="$1" '
        inside && /^```/ { closed = 1; exit }
        inside { print; next }
        /^#+ / { sub(/^#+ /, ""); wanted = $0 == heading }
        wanted && /^```/ { inside = 1 }
        END { if (!closed) { print "docs/ci.md has no code under: " heading > "/dev/stderr"; exit 1 } }
    ' docs/ci.md
}
