import type { Summary } from "../../../schemas/common.ts";
import type { GateName, ReproResult, TestChange } from "../../../schemas/repro.ts";
import { plural, quote } from "../../text/format.ts";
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
  "code-changed": {
    asks: "The revisions differ in more than tests, expected values and comments",
    stopped: "no code changed, only tests, expected values or comments",
  },
  "no-new-name": {
    asks: "The failure shows more than that a name is new",
    stopped: "the test fails without the change only because it uses something new",
  },
  "ignores-comments": {
    asks: "Comments in the source do not change the result",
    stopped: "the test reads the source as text",
  },
  "breaks-no-test": {
    asks: "No other test is newly skipped or failing",
    stopped: "the change skips or fails a test of the suite",
  },
};

const LOSSES = { broken: "failing", skipped: "skipped", removed: "gone" } as const;

/** A sentence on the tests that passed before the change and no longer do. */
function describeLosses(tests: readonly TestChange[] = []): string {
  const parts = Object.entries(LOSSES).flatMap(([kind, word]) => {
    const lost = tests.filter(({ change, before }) => change === kind && before === "passed");
    if (lost.length === 0) return [];
    const which = lost.length === 1 ? ` (${quote(lost[0]?.id ?? "")})` : "";
    return `${plural(lost.length, "test that passed before is", "tests that passed before are")} now ${word}${which}.`;
  });
  return parts.map((part) => ` ${part}`).join("");
}

export const passesWithoutFix = ({ gate, grid }: ReproResult): boolean =>
  gate?.name === "fails-on-buggy" &&
  grid[0]?.runs.every(({ state }) => state === "passed") === true;

function describeVerdict(result: ReproResult): string {
  const { verdict, gate, claim } = result;
  const { length } = claim.tests;
  const [fails, passes] =
    length === 1 ? ["this test fails", "passes"] : [`these ${length} tests fail`, "pass"];
  if (gate === null && claim.exitCodeOnly)
    return "Verified by exit code and message, which is weaker evidence: the command fails on the buggy revision every time, and passes on the fixed one.";
  if (gate === null)
    return `Verified: ${fails} on the buggy revision every time, and ${passes} on the fixed one.`;
  if (verdict === "PARTIAL")
    return `Partly shown: ${fails} as expected every time, but no fix shows a pass.`;
  if (passesWithoutFix(result)) return "Not proven: no test fails without the change.";
  if (claim.exitCodeOnly && gate.name === "expected-failure")
    return "Not proven: the command fails without the change, but nothing shows why.";
  return `Not proven: ${GATE_TEXT[gate.name].stopped}.`;
}

/** Completes "The test must fail ...", or gives null if any steady failure counts. */
export function describeExpected({ expect, message }: ReproResult["claim"]): string | null {
  const text = expect?.messageContains || message;
  const parts = [expect && quote(expect.type), text && `a message that contains ${quote(text)}`];
  return parts.filter(Boolean).join(" and ") || null;
}

function describeRule(claim: ReproResult["claim"]): string {
  const expected = describeExpected(claim);
  const how = expected ? `with ${expected}` : "in one way";
  const where = claim.needsChangedLine ? " through a line that the fix changed" : "";
  const control = claim.revisions.control ? " It must also pass on the control." : "";
  return `The test must fail ${how}${where} in every run on the buggy revision and pass in every run on the fixed one, at least ${claim.minRuns} times each.${control}`;
}

/** Such as "3 of 5 measures". Without it, a badge would favour the run that measured least. */
export function describeMeasured({ strength }: ReproResult): string {
  const scores = Object.values(strength.components).map(({ score }) => score);
  return `${scores.filter((score) => score !== null).length} of ${scores.length} measures`;
}

export function summarizeRepro({ result }: Judgement<ReproResult>): Summary {
  const { composite, coverage } = result.strength;
  const ranked = result.verdict === "VERIFIED" && composite !== null;
  return {
    headline: describeVerdict(result) + describeLosses(result.tests),
    figure: {
      label: ranked ? "evidence strength" : "reproduction",
      text: ranked
        ? `${composite.toFixed(2)} from ${describeMeasured(result)}`
        : result.verdict.toLowerCase(),
      value: ranked ? composite : null,
      interval: null,
      group: ranked ? `coverage ${coverage.toFixed(2)}` : null,
    },
    rule: describeRule(result.claim),
    waitsFor: null,
  };
}
