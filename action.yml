name: magi-lint
description: Lint decision records (MAGI logs, ADRs, GSD plans, debates), with annotations and a job summary.
inputs:
  root:
    description: The project's root, from the workspace.
    default: .
  base:
    description: The ref to judge the change against. By default the event gives it; `none` turns that off.
    default: ""
  args:
    description: Further arguments for `magi-lint check`, such as `--strict --metrics-optional`.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.12"
        # The job's later steps keep their own Python.
        update-environment: false
    - name: Install magi-lint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/hooks/github-action" install
    - name: Lint the records
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/hooks/github-action" check
