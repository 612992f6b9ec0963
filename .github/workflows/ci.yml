name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # .ci/run expects Debian, and the oldest Node that the package supports is the one most likely to break.
    container:
      image: node:20-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v4
        with:
          # The package check clones this checkout.
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          git config --global --add safe.directory "$GITHUB_WORKSPACE/.git"
      - run: .ci/run

  # Through this job actionlint also checks action.yml.
  action:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./
        id: stuckcheck
        with:
          paths: bench/workloads/repository-50/clusters/production
          base: none
      - run: grep holds "$REPORT"
        env:
          REPORT: ${{ steps.stuckcheck.outputs.markdown }}
