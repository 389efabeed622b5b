#!/usr/bin/env bash
# Runs every plan here, with any flags that are given, such as --record in place of --local.
set -euo pipefail
cd "$(dirname "$0")/../.."
# Starting Vitest is most of each case, and a newer Node keeps what it has compiled.
export PATH=$PWD/.tools/node24/bin:$PATH NODE_COMPILE_CACHE=$PWD/.tools/compiled NODE_EXTRA_CA_CERTS=
(($#)) || set -- --local
for plan in test/self-mutation/*.json; do
  node dist/cli/bin.js mutate "$plan" --jobs 2 "$@"
done
