#!/usr/bin/env bash
# Runs the plans that PLANS names, with any flags that are given, such as --record in place of --local.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
# Starting Vitest is most of each case, and a newer Node keeps what it has compiled.
export PATH=$root/.tools/node24/bin:$PATH NODE_COMPILE_CACHE=$root/.tools/compiled NODE_EXTRA_CA_CERTS=
# The plans run in copies, which have no shared data beside them, and no case rests on it.
unset REQUIRE_SHARED_DATA

# Where each package is a link, no plan has to copy the packages, nor check them after each case.
linked=$(mktemp -d)
trap 'rm -rf "$linked"' EXIT
git ls-files -zco --exclude-standard | xargs -0 cp -P --parents -t "$linked"
cp -r --parents worker/generated "$linked"
ln -s "$root/.tools" "$linked"
mkdir "$linked/node_modules"
ln -s "$root"/node_modules/{*,.bin} "$linked/node_modules"
cd "$linked"

(($#)) || set -- --local
for plan in ${PLANS:-adaptation campaign mutation plants readers repro}; do
  node "$root/dist/cli/bin.js" mutate "$root/test/self-mutation/$plan.json" --jobs 2 "$@"
done
