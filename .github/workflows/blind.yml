# A reusable workflow that keeps the plants and the real items from the grader. See docs/guides/ci.md.
name: Blind check

on:
  workflow_call:
    inputs:
      plants:
        description: The file of plants. With plants-repository, its path there.
        type: string
        required: true
      items:
        description: The file of real items.
        type: string
        required: true
      grader:
        description: The folder of the grader, which is all that the grading job gets of the repository.
        type: string
        required: true
      run:
        description: A shell script that runs in that folder, reads the file $HANDOUT and writes the file $SCORES.
        type: string
        required: true
      checker:
        description: The name under which the runs are kept.
        type: string
        default: grader
      seal-options:
        description: More options for "catchproof seal", such as "--min-rate 0.9".
        type: string
        default: ""
      plants-repository:
        description: OWNER/NAME of another repository that holds the plants.
        type: string
        default: ""
    secrets:
      plants-key:
        description: A read-only deploy key of plants-repository.
      grader-secret:
        description: Given to the grader's script as $GRADER_SECRET.

jobs:
  # Holds the plants, and runs none of the repository's code.
  seal:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    outputs:
      run: ${{ steps.seal.outputs.run }}
    env:
      PLANTS: ${{ inputs.plants-repository && 'plants-repository' || '.' }}/${{ inputs.plants }}
      ITEMS: ${{ inputs.items }}
      GRADER: ${{ inputs.grader }}
      CHECKER: ${{ inputs.checker }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: inputs.plants-repository
        uses: actions/checkout@v5
        with:
          repository: ${{ inputs.plants-repository }}
          ssh-key: ${{ secrets.plants-key }}
          path: plants-repository
          persist-credentials: false
      - name: Pack the grader
        run: |
          while IFS= read -r -d '' file; do
            if cmp -s "$file" "$PLANTS" || cmp -s "$file" "$ITEMS"; then
              echo "::error::The grader's folder holds the plants or the real items. Move them out of it."
              exit 1
            fi
          done < <(find "$(realpath -e -- "$GRADER")" -type f -print0)
          mkdir "$RUNNER_TEMP/blind"
          tar --create --exclude=.git --file "$RUNNER_TEMP/blind/grader.tar" --directory "$GRADER" .
      # The Action at this workflow's own commit. actionlint does not know these members of job yet.
      - uses: actions/checkout@v5
        with:
          repository: ${{ fromJSON(toJSON(job)).workflow_repository }}
          ref: ${{ fromJSON(toJSON(job)).workflow_sha }}
          path: .catchproof-action
          persist-credentials: false
      - id: seal
        uses: ./.catchproof-action
        with:
          run: >-
            seal --plants "$PLANTS" --items "$ITEMS" --checker "$CHECKER@$GITHUB_SHA"
            --out "$RUNNER_TEMP/blind/handout" ${{ inputs.seal-options }}
      - uses: actions/upload-artifact@v6
        with:
          name: handout-${{ steps.seal.outputs.run }}
          path: ${{ runner.temp }}/blind
          retention-days: 1

  # Has the grader and the handout: no checkout, no permission, and so no way to sign in.
  grade:
    needs: seal
    runs-on: ubuntu-latest
    permissions: {}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: handout-${{ needs.seal.outputs.run }}
          path: ${{ runner.temp }}/blind
      - name: Grade the handout
        env:
          SCRIPT: ${{ inputs.run }}
          HANDOUT: ${{ runner.temp }}/blind/handout
          SCORES: ${{ runner.temp }}/scores
          GRADER_SECRET: ${{ secrets.grader-secret }}
        run: |
          tar --extract --file "$RUNNER_TEMP/blind/grader.tar"
          bash -eo pipefail -c "$SCRIPT"
      - uses: actions/upload-artifact@v6
        with:
          name: scores-${{ needs.seal.outputs.run }}
          path: ${{ runner.temp }}/scores
          if-no-files-found: error

  # If the service was away, run this job alone again.
  verdict:
    needs: [seal, grade]
    # A skipped job would count as a success.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    steps:
      - if: needs.grade.result != 'success'
        run: echo "::error::There is no verdict, because sealing or grading failed." && exit 1
      - uses: actions/checkout@v5
        with:
          sparse-checkout: /catchproof.json
          sparse-checkout-cone-mode: false
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ fromJSON(toJSON(job)).workflow_repository }}
          ref: ${{ fromJSON(toJSON(job)).workflow_sha }}
          path: .catchproof-action
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: scores-${{ needs.seal.outputs.run }}
          path: ${{ runner.temp }}
      - uses: ./.catchproof-action
        env:
          RUN: ${{ needs.seal.outputs.run }}
        with:
          run: submit "$RUN" "$RUNNER_TEMP/scores"
