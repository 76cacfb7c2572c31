name: save
description: Stands in for actions/cache/save under act, with archives in the folder $STORE/caches.
inputs:
  path: { description: The folder to save., required: true }
  key: { description: Its key., required: true }
runs:
  using: composite
  steps:
    - name: Copy the folder
      shell: bash
      env: { FOLDER: '${{ inputs.path }}', KEY: '${{ inputs.key }}' }
      run: '[[ ! -e $FOLDER ]] || tar -cf "$STORE/caches/$KEY" -C "$FOLDER" .'
