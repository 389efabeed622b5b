name: Catchproof
description: Would this grader, judge or test suite have noticed a wrong answer?
branding:
  icon: check-circle
  color: green

inputs:
  run:
    description: >-
      What follows "catchproof", such as "mutate". No shell runs it. Quotes group words, and
      $NAME is replaced by that variable's value, which is never split or read again.
    required: true
  working-directory:
    description: Where the command runs.
    default: .
  github-token:
    description: The token that comments on the pull request. Leave it empty for no comment.
    default: ${{ github.token }}

outputs:
  run:
    description: The run's id, if it was sealed.
    value: ${{ steps.catchproof.outputs.run }}
  url:
    description: The address of its report.
    value: ${{ steps.catchproof.outputs.url }}
  standing:
    description: Its outcome, such as passed, failed or inconclusive, if that still counts.
    value: ${{ steps.catchproof.outputs.standing }}
  comparison:
    description: How it compares with the target branch's latest verdict, such as worse.
    value: ${{ steps.catchproof.outputs.comparison }}

runs:
  using: composite
  steps:
    # With the job's own Node, since installing another would change what the tests run on.
    - name: Build Catchproof
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -d node_modules ] || npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        npm run --silent build
    - id: catchproof
      name: Run Catchproof
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CATCHPROOF_COMMAND: ${{ inputs.run }}
        CATCHPROOF_GITHUB_TOKEN: ${{ inputs.github-token }}
      # One stream, so that the lines which pause workflow commands enclose all other output.
      run: exec node "$GITHUB_ACTION_PATH/dist/cli/github-action/step.js" 2>&1
