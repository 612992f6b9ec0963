name: stuckcheck
description: Checks that a change to a Flux repository will land on its clusters
branding: { icon: git-pull-request, color: blue }

inputs:
  paths:
    description: The clusters' folders, separated by spaces or lines. By default every cluster in the repository.
    default: ""
  base:
    description: >-
      The commit that the clusters run. By default it is the one before the pull request or the push.
      "none" checks that an empty cluster comes up.
    default: ""
  args:
    description: More options for "stuckcheck check", such as --fetch or --allow-inconclusive.
    default: ""
  working-directory:
    description: The folder into which the repository was checked out.
    default: "."

outputs:
  markdown:
    description: The path of the report in Markdown, for a comment.
    value: ${{ steps.check.outputs.markdown }}
  sarif:
    description: The path of the report in SARIF, for code scanning.
    value: ${{ steps.check.outputs.sarif }}
  json:
    description: The path of the report in JSON.
    value: ${{ steps.check.outputs.json }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - name: Build stuckcheck
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error && npm run --silent build
    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_ARGS: ${{ inputs.args }}
        CHECK_BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: bash "$GITHUB_ACTION_PATH/scripts/github-action.sh"
