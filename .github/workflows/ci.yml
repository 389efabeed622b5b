name: CI
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Run every check
        # Other people's conformance data is not in the repository, so its tests say that they were skipped.
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          REQUIRE_SHARED_DATA='' bash .ci/run
  # These would take the job above past 45 minutes on two cores.
  slow-plans:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          bash .ci/tools && npm ci && npm run test:mutation:long
