name: rollout-replay
description: Runs a deploy or reads its records, fails the job if the rollout broke an invariant, and annotates the lines that prove it.

inputs:
  run:
    description: A bash script that deploys. The cluster is recorded until the updates that it begins have settled.
  for:
    description: Wait for an update of this workload, such as `Rollout/web`, and judge only it. With or without `run`.
  image:
    description: With `for`, the image of that update.
  namespace:
    description: The namespace to judge. It is not passed on to `run`.
  only-in:
    description: Judge only the workloads of these manifests, one file on each line.
  soak:
    description: How long to go on watching once the updates have settled, such as `2m`.
  timeout:
    description: When to give up and fail. 30m by default.
  allow-no-change:
    description: '`false` fails a deploy that rolls nothing out. By default it passes if the workloads are healthy.'
  fail-fast:
    description: '`false` goes on recording after the first error or lasting blocker.'
  files:
    description: Instead of `run`, the records to check, one file or folder on each line.
  spec:
    description: With `files`, manifests as first applied, one file or folder on each line.
  verify:
    description: Instead of `run`, manifests to verify, one file or folder on each line.
  argo-version:
    description: The version of the Argo Rollouts controller.
  args:
    description: More arguments for rollout-replay, one on each line, such as `--fail-on=warning`.

outputs:
  verdict:
    description: '`pass`, `fail` or `unknown`; empty if the check could not run.'
    value: ${{ steps.check.outputs.verdict }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}
  recording:
    description: The path of the recording, with `run` or `for`.
    value: ${{ steps.check.outputs.recording }}

runs:
  using: composite
  steps:
    # Inputs arrive through the environment: pasted into the script, they would run as code.
    - name: Check the rollout
      id: check
      shell: bash
      env:
        ROLLOUT_REPLAY_INPUTS: ${{ toJSON(inputs) }}
      run: exec node "$GITHUB_ACTION_PATH/action/main.js"
