name: restore
description: Stands in for actions/cache/restore under act, with archives in the folder $STORE/caches.
inputs:
  path: { description: The folder to restore., required: true }
  key: { description: The exact key., required: true }
  restore-keys: { description: The start of other keys that will do., default: '' }
outputs:
  cache-hit: { description: Whether the exact key was found., value: '${{ steps.restore.outputs.cache-hit }}' }
  cache-primary-key: { description: The exact key., value: '${{ steps.restore.outputs.cache-primary-key }}' }
runs:
  using: composite
  steps:
    - id: restore
      name: Copy the folder
      shell: bash
      env: { FOLDER: '${{ inputs.path }}', KEY: '${{ inputs.key }}', START: '${{ inputs.restore-keys }}' }
      run: |
        echo "cache-primary-key=$KEY" >> "$GITHUB_OUTPUT"
        for archive in "$STORE/caches/$KEY" "$STORE/caches/${START:-$KEY}"*; do
            [[ -e $archive ]] || continue
            [[ ${archive##*/} != "$KEY" ]] || echo cache-hit=true >> "$GITHUB_OUTPUT"
            mkdir -p "$FOLDER"
            tar -xf "$archive" -C "$FOLDER"
            echo "restored ${archive##*/}"
            break
        done
