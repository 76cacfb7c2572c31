name: upload
description: Stands in for actions/upload-artifact under act, with copies in the folder $STORE/artifacts.
inputs:
  name: { description: The artifact's name., required: true }
  path: { description: The folder to upload., required: true }
  if-no-files-found: { description: Not used., default: warn }
  overwrite: { description: Not used., default: 'false' }
runs:
  using: composite
  steps:
    - name: Copy the folder
      shell: bash
      env: { NAME: '${{ inputs.name }}', FOLDER: '${{ inputs.path }}' }
      run: '[[ ! -e $FOLDER ]] || cp -r "$FOLDER" "$STORE/artifacts/$NAME"'
