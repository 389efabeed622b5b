on:
  pull_request:
  push: { branches: [main] }
permissions: { contents: read, id-token: write, pull-requests: write }
jobs:
  judge:
    uses: OWNER/catchproof/.github/workflows/blind.yml@COMMIT
    with:
      plants: plants.csv
      items: items.csv
      grader: grader
      run: node grade.mjs "$HANDOUT" "$SCORES"
