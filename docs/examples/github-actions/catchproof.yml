on:
  pull_request:
  push: { branches: [main] }
permissions: { contents: read, id-token: write, pull-requests: write }
jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - run: npm ci
      - uses: OWNER/catchproof@COMMIT
        with: { run: mutate }
