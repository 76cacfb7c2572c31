name: judge
description: Judges the solutions, and fails a pull request that breaks a case or makes a solution slower.

inputs:
  directory:
    description: The folder of the project, if it is not the top of the repository.
    default: .
  args:
    description: More arguments for `judge run`, such as `--incremental`. Spaces separate them, and quotes have no meaning.
    default: ''
  against-args:
    description: Arguments that are given only on a pull request, such as `--measure instructions`.
    default: ''
  name:
    description: The name of the artifact with the reports, and of the cache. Set it if one job uses this action twice.
    default: judge-${{ github.job }}-${{ strategy.job-index }}
  cache:
    description: Whether to keep the built solutions, and a built judge, from one run to the next.
    default: 'true'
  upload-reports:
    description: Whether to upload the reports as an artifact.
    default: 'true'
  install-only:
    description: Whether to only put `judge` on PATH, for later steps.
    default: 'false'

outputs:
  reports:
    description: The folder with report.json, junit.xml, summary.md and report.html.
    value: ${{ steps.prepare.outputs.reports }}

# Every value reaches a script as an environment variable, so that no input or branch name is ever read as shell code.
runs:
  using: composite
  steps:
    - id: prepare
      name: Prepare
      shell: bash
      run: |
        if [[ $GITHUB_EVENT_NAME == pull_request_target ]]; then
            echo "::error::Use the pull_request event. With pull_request_target, the checkout is not the pull request."
            exit 2
        fi
        digest=$(bash "$GITHUB_ACTION_PATH/source-digest.sh")
        {
            echo "digest=$digest"
            echo "home=$RUNNER_TEMP/judge"
            echo "reports=$RUNNER_TEMP/judge/reports-$RANDOM$RANDOM"
        } >> "$GITHUB_OUTPUT"

    - id: program
      name: Restore a built judge
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.home }}/program
        key: judge-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.prepare.outputs.digest }}

    - name: Get the judge
      shell: bash
      env:
        PROGRAM: ${{ steps.prepare.outputs.home }}/program
        ACTION_REF: ${{ github.action_ref }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: |
        release=
        [[ $ACTION_REF != v[0-9]* ]] || release=$RELEASES/$ACTION_REF
        bash "$GITHUB_ACTION_PATH/install.sh" "$PROGRAM" "$release"
        echo "$PROGRAM/bin" >> "$GITHUB_PATH"

    - name: Keep the judge
      if: inputs.cache == 'true' && steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.home }}/program
        key: ${{ steps.program.outputs.cache-primary-key }}

    - id: builds
      name: Restore the built solutions
      if: inputs.cache == 'true' && inputs.install-only != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.home }}/cache
        key: ${{ inputs.name }}-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
        restore-keys: ${{ inputs.name }}-${{ runner.os }}-${{ runner.arch }}-

    - id: check
      name: Judge the solutions
      if: inputs.install-only != 'true'
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        JUDGE_CACHE_DIR: ${{ steps.prepare.outputs.home }}/cache
        BASE: ${{ github.base_ref || github.event.merge_group.base_ref }}
        REPORTS: ${{ steps.prepare.outputs.reports }}
        ARGS: ${{ inputs.args }}
        AGAINST_ARGS: ${{ inputs.against-args }}
      run: |
        echo "started=true" >> "$GITHUB_OUTPUT"
        # The arguments are split into words, and nothing else happens to them.
        set -o noglob
        bash "$GITHUB_ACTION_PATH/check.sh" "$BASE" "$REPORTS" $ARGS ${BASE:+$AGAINST_ARGS}

    - name: Keep the built solutions
      if: ${{ !cancelled() && steps.check.outputs.started && inputs.cache == 'true' && steps.builds.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.home }}/cache
        key: ${{ steps.builds.outputs.cache-primary-key }}

    - name: Upload the reports
      if: ${{ !cancelled() && steps.check.outputs.started && inputs.upload-reports == 'true' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.prepare.outputs.reports }}
        if-no-files-found: ignore
        overwrite: true
