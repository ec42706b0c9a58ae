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
      # Pinned by tag: its commit has not been looked up.
      uses: actions/setup-python@v6  # zizmor: ignore[unpinned-uses]
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install magi-lint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "${PYTHON:-python3}" -m venv "$RUNNER_TEMP/magi-lint"
        bin="$RUNNER_TEMP/magi-lint/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/magi-lint/Scripts"
        "$bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - name: Lint the records
      shell: bash
      env:
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        export PATH="$RUNNER_TEMP/magi-lint/bin:$PATH"
        [ ! -d "$RUNNER_TEMP/magi-lint/Scripts" ] || export MAGI_LINT="$RUNNER_TEMP/magi-lint/Scripts/magi-lint"
        bash "$GITHUB_ACTION_PATH/hooks/github-action"
