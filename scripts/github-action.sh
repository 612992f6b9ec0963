#!/usr/bin/env bash
# The last step of action.yml. It searches once, and gives the report in each format.
set -euo pipefail

stuckcheck() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@"; }

# A pull request is checked out as its merge into the target branch, which may have moved on since the event.
base_of_event() {
  local parents
  read -r -a parents <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
  if [ -n "$PULL_REQUEST_HEAD" ] && [ "${parents[1]:-}" = "$PULL_REQUEST_HEAD" ]; then
    echo "${parents[0]}"
  elif [[ "$EVENT_BASE" =~ [^0] ]]; then
    # The first push of a branch has a base of zeros.
    git merge-base "$EVENT_BASE" HEAD 2>/dev/null || echo "$EVENT_BASE"
  else
    echo none
  fi
}

read -r -d '' -a arguments <<<"$CHECK_PATHS $CHECK_ARGS" || true
base="${CHECK_BASE:-$(base_of_event)}"
if [ "$base" != none ]; then
  if ! git rev-parse --verify --quiet --end-of-options "$base^{commit}" >/dev/null; then
    # actions/checkout fetches one commit. If the base does not build, stuckcheck looks at those before it.
    depth=()
    if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=(--depth=20); fi
    git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} --end-of-options origin "${base#origin/}"
    base="$(git rev-parse FETCH_HEAD)"
  fi
  arguments+=(--base "$base")
fi

reports="$(mktemp -d "$RUNNER_TEMP/stuckcheck.XXXXXX")"
status=0
stuckcheck check ${arguments[@]+"${arguments[@]}"} --format json --output "$reports/report.json" || status=$?
if [ ! -f "$reports/report.json" ]; then
  echo 'stuckcheck gave no verdict. The log of its step says why.' >>"$GITHUB_STEP_SUMMARY"
  exit "$status"
fi

# `merge` exits as the check did, or with 3 where that allowed an inconclusive result.
report() { stuckcheck merge "$reports/report.json" "$@" || [[ $? = [13] ]]; }
report --format text
report --format github
report --format markdown >"$reports/report.md"
report --format sarif >"$reports/report.sarif"
cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
printf '%s\n' "markdown=$reports/report.md" "sarif=$reports/report.sarif" "json=$reports/report.json" >>"$GITHUB_OUTPUT"
exit "$status"
