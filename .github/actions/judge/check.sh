#!/usr/bin/env bash
# The regression check, for the project in the working folder. Any CI system can call this, with `judge` on PATH:
#
#     bash check.sh BRANCH REPORTS [ARGUMENT...]
#
# BRANCH is the branch that the change is to be merged into. If it is empty, as on a push, every failure counts.
# The reports are written to the folder REPORTS. The other arguments and the exit code are those of `judge run`.
set -euo pipefail
(($# >= 2)) || { echo "usage: bash check.sh BRANCH REPORTS [ARGUMENT...]" >&2; exit 2; }
branch=${1#refs/heads/}
reports=$2
shift 2

fail() { echo "error: $1" >&2; exit 2; }

# A run that ends in an error writes no reports, and those of an earlier run must not be taken for its own.
rm -f -- "$reports"/{report.json,junit.xml,summary.md,report.html}

# Without its library, a solution fails before and after a change, and that would pass as an old failure.
fetch_submodules() {
    if grep -q '^-' <<< "$(git submodule status --recursive)"; then
        git submodule --quiet update --init --recursive || return
    fi
    # The old version of a submodule is in its history.
    # shellcheck disable=SC2016 # git's own shell expands this.
    git submodule --quiet foreach --recursive \
        '[ "$(git rev-parse --is-shallow-repository)" = false ] || git fetch --quiet --unshallow'
}
if top=$(git rev-parse --show-toplevel 2> /dev/null) && [[ -e $top/.gitmodules ]]; then
    (cd "$top" && fetch_submodules) || fail "cannot fetch the submodules. Let the checkout fetch them, with their whole history"
fi

if [[ -n $branch ]]; then
    base=refs/remotes/origin/$branch
    is_shallow=$(git rev-parse --is-shallow-repository) || fail "git cannot read this folder: check the repository out first"
    fetch=(git fetch --quiet --no-tags --no-recurse-submodules)
    # In a part of the history, the last commit that both branches share may be missing, or look like an older one.
    [[ $is_shallow == false ]] || fetch+=(--unshallow)
    if ! "${fetch[@]}" origin "+refs/heads/$branch:$base"; then
        # A job that keeps no credentials cannot fetch, but its checkout may have brought everything.
        if [[ $is_shallow == true ]] || ! git rev-parse --quiet --verify "$base" > /dev/null; then
            fail "cannot fetch the branch $branch. If it exists, let the checkout keep its credentials or fetch the whole history"
        fi
        echo "comparing with the copy of $branch that the checkout fetched"
    fi
    set -- --against "$(git rev-parse --abbrev-ref "$base")" "$@"
fi

code=0
judge run --json "$reports/report.json" --junit "$reports/junit.xml" --markdown "$reports/summary.md" \
    --html "$reports/report.html" "$@" || code=$?

if [[ -n ${GITHUB_STEP_SUMMARY:-} && -e $reports/summary.md ]]; then
    cat "$reports/summary.md" >> "$GITHUB_STEP_SUMMARY"
fi
exit $code
