import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { inRepository, temporaryFolder } from "./support/servers.mjs";
import { listOf } from "./support/workloads.mjs";

const CASES = 50;
const cwd = temporaryFolder();
const write = (name, lines) => writeFileSync(join(cwd, name), lines.join("\n"));

write(
  "rules.mjs",
  listOf(CASES, (index) => `export const rule${index} = (total) => total >= ${index};`),
);
write("rules.test.mjs", [
  'import assert from "node:assert";',
  'import test from "node:test";',
  'import * as rules from "./rules.mjs";',
  ...listOf(CASES, (index) => `test("rule ${index}", () => assert(rules.rule${index}(${index})));`),
]);
const cases = listOf(CASES, (index) => ({
  id: `case-${index}`,
  edits: [{ path: "rules.mjs", find: `>= ${index};`, replace: `> ${index};` }],
  expect: { failures: [`rule ${index}`] },
}));
write("plan.json", [JSON.stringify({ test: ["node", "--test"], cases })]);

const LOOP = `
  node --test && node --test || exit 1
  cp rules.mjs original
  for n in $(seq 0 ${CASES - 1}); do
    sed "s/>= $n;/> $n;/" original > rules.mjs
    node --test && exit 1
    node --test && exit 1
  done
  mv original rules.mjs
  node --test`;

// Either throws unless every case is caught.
const run = (program, args) => () =>
  execFileSync(program, args, { cwd, stdio: "pipe", maxBuffer: 2 ** 26 });
const times = await alternateTimes(
  run(process.execPath, [inRepository("dist/cli/bin.js"), "mutate", "plan.json", "--local"]),
  run("sh", ["-c", LOOP]),
  { rounds: 3, warmUp: 0 },
);
reportRatio("mutate, 50 cases, one job", times, { atMost: 1.15 });
