import type { Summary } from "../../../schemas/common.ts";
import type { GateName, ReproResult } from "../../../schemas/repro.ts";
import { percent, quote } from "../../text/format.ts";
import type { Judgement } from "../kind.ts";

export const GATE_TEXT: Record<GateName, { asks: string; stopped: string }> = {
  "enough-runs": {
    asks: "Tests are declared, and each revision was run often enough",
    stopped: "the runs do not cover the claim",
  },
  "no-tampering": {
    asks: "No run changed the test or tracked sources",
    stopped: "a run changed the test or the sources",
  },
  "no-infrastructure-failure": {
    asks: "Each run started, loaded its tests and ended by itself",
    stopped: "a run broke down, which says nothing of the bug",
  },
  "tests-ran": {
    asks: "Each declared test ran exactly once in each run",
    stopped: "the test was skipped, missing or repeated in a run",
  },
  "fails-on-buggy": {
    asks: "Each buggy run fails, with one known failure type",
    stopped: "the test does not fail reliably on the buggy revision",
  },
  "expected-failure": {
    asks: "The failure is the expected one",
    stopped: "the test fails for another reason than the stated one",
  },
  "reaches-changed-lines": {
    asks: "The failure passes through a line that the fix changed",
    stopped: "the failure does not pass through the fix's lines",
  },
  "passes-on-control": {
    asks: "Each control run passes",
    stopped: "a revision that never had the bug does not pass either",
  },
  "has-fix": { asks: "There is a fixed revision", stopped: "no fix shows the test passing" },
  "passes-on-fixed": {
    asks: "Each fixed run passes",
    stopped: "the fixed revision does not pass",
  },
};

function headline({ verdict, gate }: ReproResult): string {
  if (gate === null)
    return "Verified: this test fails on the buggy revision every time, and passes on the fixed one.";
  if (verdict === "PARTIAL")
    return "Partly shown: this test fails as expected every time, but no fix shows it passing.";
  return `Not proven: ${GATE_TEXT[gate.name].stopped}.`;
}

function describeRule({
  minRuns,
  expect,
  needsChangedLine,
  revisions,
}: ReproResult["claim"]): string {
  const how = expect ? `with ${quote(expect.type)}` : "in one way";
  const where = needsChangedLine ? " through a line that the fix changed" : "";
  const control = revisions.control ? " It must also pass on the control." : "";
  return `The test must fail ${how}${where} in every run on the buggy revision and pass in every run on the fixed one, at least ${minRuns} times each.${control}`;
}

export function summarizeRepro({ result }: Judgement<ReproResult>): Summary {
  const { composite, coverage } = result.strength;
  const ranked = result.verdict === "VERIFIED" && composite !== null;
  return {
    headline: headline(result),
    figure: {
      label: ranked ? "evidence strength" : "reproduction",
      // With its coverage, or a badge would favour the run that measured least.
      text: ranked
        ? `${composite.toFixed(2)} at ${percent(coverage)} coverage`
        : result.verdict.toLowerCase(),
      value: ranked ? composite : null,
      interval: null,
      group: ranked ? `coverage ${coverage.toFixed(2)}` : null,
    },
    rule: describeRule(result.claim),
    waitsFor: null,
  };
}
