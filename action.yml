name: rollout-replay
description: Fails the job if a recorded rollout broke an invariant, and annotates the lines that prove it.

inputs:
  files:
    description: The records to check, one file or folder on each line.
    required: true
  spec:
    description: Manifests as first applied, one file or folder on each line.
  args:
    description: More arguments for `rollout-replay check`, one on each line, such as `--fail-on=warning`.

outputs:
  verdict:
    description: '`pass`, `fail` or `unknown`; empty if the check could not run.'
    value: ${{ steps.check.outputs.verdict }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - name: Build rollout-replay
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -f dist/cli.js ] || npm ci --include=dev --no-audit --no-fund

    # Inputs arrive through the environment: pasted into the script, they would run as code.
    - name: Check the rollout
      id: check
      shell: bash
      env:
        FILES: ${{ inputs.files }}
        SPEC: ${{ inputs.spec }}
        ARGS: ${{ inputs.args }}
      run: |
        report="$(mktemp -d "$RUNNER_TEMP/rollout-replay.XXXXXX")/report.json"
        call=(check --format github --output "json=$report")
        add() { while IFS= read -r line; do [ -z "$line" ] || call+=("$1$line"); done <<<"$2"; }
        add --spec= "$SPEC"
        add '' "$ARGS"
        call+=(--)
        add '' "$FILES"

        status=0
        node "$GITHUB_ACTION_PATH/dist/cli.js" "${call[@]}" || status=$?
        if [ -f "$report" ]; then
          verdict=$(node -p 'require(process.argv[1]).verdict' "$report")
          printf 'verdict=%s\nreport=%s\n' "$verdict" "$report" >>"$GITHUB_OUTPUT"
        fi
        exit "$status"
