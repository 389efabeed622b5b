#!/usr/bin/env bash
# Runs the one API suite against each runtime named, or against all but workerd, which
# `npm test` has covered.
set -euo pipefail
cd "$(dirname "$0")/../.."
(($#)) || set -- deno node20 node24
for runtime; do
  echo "The API suite on $runtime"
  TEST_RUNTIME=$runtime npx vitest run --project main test/worker/api/
done
