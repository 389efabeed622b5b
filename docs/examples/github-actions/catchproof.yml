name: Would the grader notice?

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

env:
  CATCHPROOF_URL: ${{ vars.CATCHPROOF_URL }}
  CATCHPROOF_PROJECT: ${{ vars.CATCHPROOF_PROJECT }}
  CATCHPROOF_LOG_KEY: ${{ vars.CATCHPROOF_LOG_KEY }}
  CATCHPROOF_PACKAGE: ${{ vars.CATCHPROOF_PACKAGE }}

jobs:
  # Holds the plants and the sealing key, and runs none of this repository's code.
  seal:
    runs-on: ubuntu-latest
    environment: sealing
    outputs:
      run: ${{ steps.seal.outputs.run }}
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install Catchproof
        run: |
          mkdir "$RUNNER_TEMP/tools" && cd "$RUNNER_TEMP/tools"
          npm init --yes && npm install "$CATCHPROOF_PACKAGE"
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.PLANTS_REPOSITORY }}
          ssh-key: ${{ secrets.PLANTS_DEPLOY_KEY }}
          path: private
          persist-credentials: false
      - id: seal
        name: Hide the plants among real work
        env:
          CATCHPROOF_KEY: ${{ secrets.CATCHPROOF_SEAL_KEY }}
        run: |
          catchproof doctor --scope seal
          catchproof seal --plants private/plants.csv --items items.csv \
            --checker "grader@$GITHUB_SHA" --out handout.csv --json > sealed.json
          echo "run=$(jq -r .run sealed.json)" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v4
        with:
          name: handout
          path: handout.csv
          retention-days: 1

  # Runs the grader. It has the handout, and no key of Catchproof's.
  grade:
    needs: seal
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: handout
      - name: Grade the handout
        run: node content-check.mjs handout.csv scores.csv
      - uses: actions/upload-artifact@v4
        with:
          name: scores
          path: scores.csv

  # Fails unless the verdict is a pass. If the service was away, run this job alone again.
  verdict:
    needs: [seal, grade]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install Catchproof
        run: |
          mkdir "$RUNNER_TEMP/tools" && cd "$RUNNER_TEMP/tools"
          npm init --yes && npm install "$CATCHPROOF_PACKAGE"
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v4
        with:
          name: scores
      - name: Submit the scores
        env:
          CATCHPROOF_KEY: ${{ secrets.CATCHPROOF_SUBMIT_KEY }}
          RUN: ${{ needs.seal.outputs.run }}
        run: catchproof submit "$RUN" scores.csv --commit "$GITHUB_SHA"
