import assert from "node:assert/strict";
import { calculateMutationTestMetrics } from "mutation-testing-metrics";
import { parseAnyReport } from "../../dist/runner/formats/read-report.js";
import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { listOf } from "./support/workloads.mjs";

const STATUSES = [...Array(7).fill("Killed"), "Survived", "Timeout", "NoCoverage"];

function mutant(id) {
  const status = STATUSES[id % STATUSES.length];
  const line = 1 + (id % 100);
  const coveredBy = status === "NoCoverage" ? [] : listOf(5, (step) => `${(id + step) % 1000}`);
  return {
    id: `${id}`,
    mutatorName: "EqualityOperator",
    replacement: "total > limit",
    status,
    location: { start: { line, column: 5 }, end: { line, column: 19 } },
    coveredBy,
    ...(status === "Killed" && { killedBy: [coveredBy[0]], statusReason: "expected 4 to be 5" }),
  };
}

const file = (index) => [
  `src/part${index % 20}/file${index}.js`,
  {
    language: "javascript",
    source: "if (total >= limit) total -= 1;\n".repeat(100),
    mutants: listOf(100, (step) => mutant(100 * index + step)),
  },
];
const tests = listOf(1000, (id) => ({ id: `${id}`, name: `rule ${id} holds` }));
const text = JSON.stringify({
  schemaVersion: "1.0",
  thresholds: { high: 80, low: 60 },
  files: Object.fromEntries(listOf(500, file)),
  testFiles: { "test/all.test.js": { tests } },
});

// Both start from the report's text.
const audit = async () => (await parseAnyReport(text, "mutation.json")).audit.toolScore * 100;
const metrics = () =>
  calculateMutationTestMetrics(JSON.parse(text)).systemUnderTestMetrics.metrics.mutationScore;

assert.equal(await audit(), metrics());
reportRatio(
  "Audit of 50,000 Stryker mutants",
  await alternateTimes(audit, metrics, { rounds: 41 }),
  { atMost: 1 },
);
